#include "mixer/tsl-mixing.h"

#include "document/tsl-job.h"
#include "examples/tsl-stock.h"

#define USUAL_PHOTO_SIZE 512

/* One turn of the worker. It begins with the stock where that can be used again. */
typedef struct {
    TslRecipe recipe;
    TslDataset *stock;
    TslDataset *mixture;
} Batch;

struct _TslMixing {
    GObject parent_instance;
    TslRecipe recipe;
    Batch made;
    GCancellable *work; /* of the batch that is being made, or NULL */
    bool is_stale;      /* the recipe has changed since that began */
};

G_DEFINE_FINAL_TYPE(TslMixing, tsl_mixing, G_TYPE_OBJECT)

static void start_batch(TslMixing *self);

static void batch_clear(Batch *batch)
{
    g_clear_pointer(&batch->stock, tsl_dataset_unref);
    g_clear_pointer(&batch->mixture, tsl_dataset_unref);
}

static void batch_free(gpointer batch)
{
    batch_clear(batch);
    g_free(batch);
}

/* Files may turn out to be of another medium than the recipe was made for. */
static void set_medium(TslRecipe *recipe, const TslDataset *stock)
{
    recipe->medium = stock->grid.kind == TSL_KIND_IMAGE ? TSL_MEDIUM_PICTURES
                     : stock->is_sound                  ? TSL_MEDIUM_SOUNDS
                                                        : TSL_MEDIUM_SIGNALS;
    recipe->misalignment *= recipe->medium == TSL_MEDIUM_PICTURES;
    recipe->echo *= recipe->medium == TSL_MEDIUM_SOUNDS;
}

static bool make_batch(gpointer data, GCancellable *cancellable, GError **error)
{
    Batch *batch = data;

    if (!batch->stock)
        batch->stock = tsl_stock_gather(&batch->recipe, cancellable, error);
    if (!batch->stock)
        return false;
    set_medium(&batch->recipe, batch->stock);
    batch->mixture = tsl_recipe_mix(&batch->recipe, batch->stock, cancellable, error);
    return batch->mixture != NULL;
}

static void adopt_batch(TslMixing *self, Batch *batch)
{
    batch_clear(&self->made);
    self->made =
        (Batch){batch->recipe, g_steal_pointer(&batch->stock), g_steal_pointer(&batch->mixture)};
    if (self->recipe.medium != self->made.recipe.medium) {
        set_medium(&self->recipe, self->made.stock);
        g_signal_emit_by_name(self, "changed");
    }
    g_signal_emit_by_name(self, "mixed");
}

static void on_batch_made(gpointer owner, gpointer batch, const GError *error)
{
    TslMixing *self = owner;

    g_clear_object(&self->work);
    if (error) {
        tsl_mixing_set_recipe(self, &self->made.recipe);
        g_signal_emit_by_name(self, "refused", error->message);
        return;
    }
    adopt_batch(self, batch);
    if (self->is_stale && !self->work)
        start_batch(self);
}

static void start_batch(TslMixing *self)
{
    static const TslJob mixing = {make_batch, on_batch_made, batch_free};
    Batch *batch = g_new0(Batch, 1);

    batch->recipe = self->recipe;
    if (self->made.stock && tsl_recipe_has_same_stock(&self->recipe, &self->made.recipe))
        batch->stock = tsl_dataset_ref(self->made.stock);
    tsl_cancel(&self->work);
    self->is_stale = false;
    self->work = g_cancellable_new();
    tsl_job_start(&mixing, batch, self->work, self);
}

void tsl_mixing_set_recipe(TslMixing *self, const TslRecipe *recipe)
{
    /* During a drag, each batch is let finish, or none might ever be seen. */
    const bool waits = self->work && tsl_recipe_has_same_stock(recipe, &self->recipe);

    self->recipe = *recipe;
    self->is_stale = true;
    if (!waits)
        start_batch(self);
    g_signal_emit_by_name(self, "changed");
}

const TslRecipe *tsl_mixing_get_recipe(TslMixing *self)
{
    return &self->recipe;
}

TslDataset *tsl_mixing_get_mixture(TslMixing *self)
{
    return self->made.mixture;
}

const TslRecipe *tsl_mixing_get_mixed_recipe(TslMixing *self)
{
    return &self->made.recipe;
}

bool tsl_mixing_is_busy(TslMixing *self)
{
    return self->work || self->is_stale;
}

void tsl_recipe_use_file(TslRecipe *recipe, size_t source, const char *path)
{
    recipe->sources[source] = (TslIngredient){.path = g_intern_string(path)};
    if (recipe->medium == TSL_MEDIUM_PICTURES && recipe->size == 0)
        recipe->size = USUAL_PHOTO_SIZE;
}

static void tsl_mixing_finalize(GObject *object)
{
    g_clear_object(&TSL_MIXING(object)->work);
    batch_clear(&TSL_MIXING(object)->made);
    G_OBJECT_CLASS(tsl_mixing_parent_class)->finalize(object);
}

static void tsl_mixing_class_init(TslMixingClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_mixing_finalize;
    g_signal_new("changed", TSL_TYPE_MIXING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_signal_new("mixed", TSL_TYPE_MIXING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("refused", TSL_TYPE_MIXING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
}

static void tsl_mixing_init(TslMixing *self)
{
    self->recipe = self->made.recipe = tsl_recipe_default(TSL_MEDIUM_PICTURES);
}

TslMixing *tsl_mixing_new(void)
{
    return g_object_new(TSL_TYPE_MIXING, NULL);
}
