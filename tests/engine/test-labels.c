/* Label posteriors against the enumeration of every labelling. */
#include <math.h>

#include "core/tsl-matrix.h"
#include "tsl-plain-sweep.h"
#include "tsl-problems.h"

#define MAX_SITES ((size_t)9)

typedef struct {
    const char *name;
    TslFieldKind kind;
    TslProblem problem;
    TslDecision decision;
    int n_sweeps;
    double tolerance;
} LabelCase;

static const LabelCase cases[] = {
    /* Belief propagation is exact on a row but for rounding, and approximate around loops. */
    {"weighed/row",
     TSL_FIELD_POTTS,
     {{TSL_KIND_IMAGE, 1, 9}, 1, 1, 3, 1.2, 10, 1},
     TSL_LABELS_WEIGHED,
     10,
     0.004},
    {"weighed/image",
     TSL_FIELD_POTTS,
     {{TSL_KIND_IMAGE, 3, 3}, 2, 2, 2, 0.8, 10, 2},
     TSL_LABELS_WEIGHED,
     20,
     0.02},
    {"weighed/signal",
     TSL_FIELD_CHAIN,
     {{TSL_KIND_SIGNAL, 1, 7}, 2, 2, 3, 2, 10, 3},
     TSL_LABELS_WEIGHED,
     1,
     1e-4},
    {"drawn/image",
     TSL_FIELD_POTTS,
     {{TSL_KIND_IMAGE, 3, 3}, 2, 2, 2, 0.8, 10, 4},
     TSL_LABELS_DRAWN,
     20000,
     0.015},
    {"drawn/signal",
     TSL_FIELD_CHAIN,
     {{TSL_KIND_SIGNAL, 1, 7}, 2, 2, 2, 2, 10, 5},
     TSL_LABELS_DRAWN,
     10000,
     0.02},
    {"best/signal",
     TSL_FIELD_CHAIN,
     {{TSL_KIND_SIGNAL, 1, 7}, 2, 2, 3, 1.5, 10, 6},
     TSL_LABELS_BEST,
     1,
     1e-9},
};

static double log_prior(const TslPlain *plain, TslFieldKind kind, const size_t *classes,
                        size_t site)
{
    const size_t width = plain->planes->grid.width;
    const size_t *labels = plain->laws[classes[site]].labels;
    double sum = 0;

    if (kind == TSL_FIELD_CHAIN && site > 0)
        return log(tsl_plain_transition(plain, classes[site - 1], classes[site]));
    if (kind == TSL_FIELD_CHAIN) {
        for (size_t from = 0; from < plain->n_joint; from++)
            sum += tsl_plain_transition(plain, from, classes[0]);
        return log(sum);
    }
    for (size_t j = 0; j < plain->model->n_sources; j++) {
        const TslSourceModel *source = &plain->model->sources[j];
        sum += log(source->weight[labels[j]]);
        if (site % width > 0 && plain->laws[classes[site - 1]].labels[j] == labels[j])
            sum += source->alpha;
        if (site >= width && plain->laws[classes[site - width]].labels[j] == labels[j])
            sum += source->alpha;
    }
    return sum;
}

static bool next_labelling(const TslPlain *plain, size_t *classes)
{
    for (size_t site = 0; site < plain->n_sites; site++) {
        if (++classes[site] < plain->n_joint)
            return true;
        classes[site] = 0;
    }
    return false;
}

/* Marginals x sites: of the posterior, or of its mode alone. */
static double *enumerate(const TslPlain *plain, const LabelCase *test)
{
    const size_t size = plain->n_marginals * plain->n_sites;
    double *marginals = tsl_matrix_new(size, 1);
    size_t classes[MAX_SITES] = {0};
    double total = 0;

    do {
        double log_weight = 0;
        for (size_t site = 0; site < plain->n_sites; site++)
            log_weight += tsl_plain_log_likelihood(plain, site, classes[site]) +
                          log_prior(plain, test->kind, classes, site);
        const double weight = exp(log_weight);
        if (test->decision == TSL_LABELS_BEST) {
            if (weight <= total)
                continue;
            memset(marginals, 0, size * sizeof *marginals);
            total = 0;
        }
        total += weight;
        for (size_t site = 0; site < plain->n_sites; site++)
            for (size_t j = 0; j < plain->model->n_sources; j++)
                marginals[(plain->first_marginal[j] + plain->laws[classes[site]].labels[j]) *
                              plain->n_sites +
                          site] += weight;
    } while (next_labelling(plain, classes));
    for (size_t i = 0; i < size; i++)
        marginals[i] /= total;
    return marginals;
}

static void test_posterior(gconstpointer data)
{
    const LabelCase *test = data;
    g_auto(TslBench) bench = tsl_test_bench(test->problem);
    g_auto(TslPlain) plain = tsl_plain_make(bench.model, bench.planes);
    g_autoptr(TslClassTable) table = tsl_class_table_new(bench.model, TSL_OUTPUT_MEANS);
    g_autoptr(TslLabelField) field =
        tsl_label_field_new(bench.planes, 0, bench.planes->n_planes, test->kind, NULL);
    const size_t size = plain.n_marginals * plain.n_sites;
    g_autofree double *expected = enumerate(&plain, test);
    g_autofree double *outputs =
        tsl_matrix_new(table->n_outputs + table->n_marginals, plain.n_sites);
    g_autofree double *found = tsl_matrix_new(size, 1);

    for (int sweep = 0; sweep < test->n_sweeps; sweep++) {
        const TslPass pass = {.sweep = {table, test->decision, .draw = (uint32_t)sweep}};
        const double share = test->decision == TSL_LABELS_DRAWN ? 1.0 / (sweep + 1) : 1;
        g_free(tsl_test_sweep(field, pass, plain.n_sites, outputs));
        for (size_t i = 0; i < size; i++)
            found[i] += share * (outputs[table->n_outputs * plain.n_sites + i] - found[i]);
    }
    for (size_t i = 0; i < size; i++)
        g_assert_cmpfloat_with_epsilon(found[i], expected[i], test->tolerance);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/labels/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_posterior);
    }
    return g_test_run();
}
