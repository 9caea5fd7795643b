#include "plot/figure/tsl-looks.h"

#include "formats/json/tsl-codec.h"
#include "plot/scene/tsl-rows.h"

#define FARTHEST 1e9

static void code_within(TslCodec *codec, const char *key, double *value, double least, double most)
{
    tsl_codec_real(codec, key, value);
    if (tsl_codec_reads(codec) && !(*value >= least && *value <= most))
        tsl_codec_fail(codec, key);
}

static void code_tone(TslCodec *codec, const char *key, TslTone *tone)
{
    static const char *const curves[] = {"auto", "linear", "log", "asinh", NULL};
    static const char *const maps[] = {"grey",  "inverted",  "tint", "heat",
                                       "ocean", "diverging", NULL};

    tsl_codec_begin_object(codec, key);
    code_within(codec, "black", &tone->black, -FARTHEST, FARTHEST);
    code_within(codec, "white", &tone->white, -FARTHEST, FARTHEST);
    tsl_codec_choice(codec, "curve", &tone->curve, curves);
    tsl_codec_choice(codec, "map", &tone->map, maps);
    tsl_codec_flag(codec, "left_out", &tone->is_left_out);
    tsl_codec_end_object(codec);
}

static size_t count_toned(const TslDisplay *display)
{
    size_t count = 0;

    for (size_t source = 0; source < TSL_MAX_SOURCES; source++) {
        const TslTone tone = display->sources[source];

        if (tone.black != 0 || tone.white != 0 || tone.curve || tone.map || tone.is_left_out)
            count = source + 1;
    }
    return count;
}

static void code_display(TslCodec *codec, TslDisplay *display)
{
    const size_t count = tsl_codec_length(codec, "sources", count_toned(display), TSL_MAX_SOURCES);

    tsl_codec_count(codec, "band", &display->band, TSL_MAX_CHANNELS);
    tsl_codec_flag(codec, "unfolded", &display->is_unfolded);
    tsl_codec_flag(codec, "no_scale_bar", &display->hides_scale_bar);
    code_within(codec, "label_transparency", &display->label_transparency, 0, 1);
    code_tone(codec, "input", &display->input);
    tsl_codec_begin_array(codec, "sources", count);
    for (size_t source = 0; source < count; source++)
        code_tone(codec, NULL, &display->sources[source]);
    tsl_codec_end_array(codec);
}

/* By name, so that rows can be added. */
static void code_rows(TslCodec *codec, TslView *view)
{
    const char *names[TSL_N_ROWS + 1] = {0};

    tsl_codec_begin_object(codec, "rows");
    for (TslRowId row = 0; row < TSL_N_ROWS; row++) {
        bool is_shown = view->shown_rows & 1U << row;

        names[row] = tsl_row(row)->name;
        if (tsl_codec_has(codec, names[row], is_shown || view->hidden_rows & 1U << row)) {
            tsl_codec_flag(codec, names[row], &is_shown);
            tsl_view_show_row(view, row, is_shown);
        }
    }
    tsl_codec_end_object(codec);
    tsl_codec_flag(codec, "alone", &view->has_solo);
    tsl_codec_choice(codec, "row", &view->solo.row, names);
    tsl_codec_count(codec, "picture", &view->solo.index, TSL_MAX_CHANNELS);
}

static void code_view(TslCodec *codec, const char *key, TslView *view)
{
    double slice = view->slice;

    tsl_codec_begin_object(codec, key);
    code_within(codec, "zoom", &view->zoom, 1, FARTHEST);
    code_within(codec, "across", &view->centre.x, -FARTHEST, FARTHEST);
    code_within(codec, "down", &view->centre.y, -FARTHEST, FARTHEST);
    code_within(codec, "slice", &slice, -FARTHEST, FARTHEST);
    code_rows(codec, view);
    tsl_codec_optional_text(codec, "plot", &view->plot);
    tsl_codec_flag(codec, "side_by_side", &view->is_side_by_side);
    tsl_codec_flag(codec, "wiped", &view->has_wipe);
    code_within(codec, "wipe", &view->wipe, 0, 1);
    tsl_codec_count(codec, "scatter_across", &view->scatter_channels[0], TSL_MAX_CHANNELS);
    tsl_codec_count(codec, "scatter_up", &view->scatter_channels[1], TSL_MAX_CHANNELS);
    if (tsl_codec_has(codec, "probe", view->probe.is_fixed)) {
        tsl_codec_count(codec, "probe", &view->probe.site, TSL_MAX_VALUES);
        tsl_codec_count(codec, "probe_width", &view->probe.width, TSL_MAX_VALUES);
        tsl_codec_count(codec, "probe_height", &view->probe.height, TSL_MAX_VALUES);
        view->probe.is_fixed = true;
    }
    code_display(codec, &view->display);
    tsl_codec_end_object(codec);
    view->slice = codec->fault ? 0 : (int)slice;
}

static void code_habits(TslCodec *codec, TslFigureChoices *choices)
{
    static const char *const formats[] = {"png", "pdf", "svg", "gif", "frames", NULL};

    tsl_codec_choice(codec, "format", &choices->format, formats);
    code_within(codec, "millimetres", &choices->paper.width, TSL_LEAST_MILLIMETRES,
                TSL_MOST_MILLIMETRES);
    code_within(codec, "type", &choices->paper.type, TSL_LEAST_TYPE, TSL_MOST_TYPE);
    tsl_codec_flag(codec, "slide", &choices->paper.is_slide);
    code_within(codec, "pixels", &choices->pixels, 0, TSL_WIDEST_FIGURE);
    tsl_codec_flag(codec, "dark", &choices->is_dark);
    tsl_codec_flag(codec, "caption", &choices->has_caption);
    tsl_codec_flag(codec, "letters", &choices->has_letters);
}

static void code_looks(TslCodec *codec, TslView *view, TslFigurePlan *plan)
{
    code_view(codec, "view", view);
    plan->is_made = tsl_codec_has(codec, "figure", plan->is_made);
    if (!plan->is_made)
        return;
    tsl_codec_begin_object(codec, "figure");
    code_habits(codec, &plan->choices);
    tsl_codec_optional_text(codec, "title", &plan->choices.title);
    tsl_codec_optional_text(codec, "panels", &plan->choices.panels);
    tsl_codec_optional_text(codec, "channels", &plan->choices.picks.leads);
    tsl_codec_optional_text(codec, "sources", &plan->choices.picks.sources);
    plan->is_of_review = tsl_codec_has(codec, "review", plan->is_of_review);
    if (plan->is_of_review)
        code_view(codec, "review", &plan->review);
    tsl_codec_end_object(codec);
}

char *tsl_looks_write(const TslView *view, const TslFigurePlan *plan)
{
    g_auto(TslCodec) writer = tsl_codec_writer();
    TslView shown = *view;
    TslFigurePlan made = *plan;

    code_looks(&writer, &shown, &made);
    return tsl_codec_finish(&writer);
}

/* The data may be others than those that it was saved with. */
static void fit_view(TslScene *scene)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const size_t width = dataset->grid.width;
    TslView *view = &scene->view;
    const TslProbe probe = view->probe;

    view->zoom = fmin(view->zoom, (double)MAX(width, dataset->grid.height));
    view->display.band = MIN(view->display.band, dataset->n_data);
    for (size_t axis = 0; axis < 2; axis++)
        view->scatter_channels[axis] = MIN(view->scatter_channels[axis], dataset->n_data - 1);
    if (probe.height == 0 || probe.site % width + probe.width > width ||
        probe.site / width + probe.height > tsl_grid_sites(dataset->grid) / width)
        view->probe = (TslProbe){0};
}

void tsl_looks_read(const char *text, TslScene *scene, TslFigurePlan *plan)
{
    g_autoptr(JsonNode) root = text ? json_from_string(text, NULL) : NULL;
    TslView view = scene->view;
    TslFigurePlan read = {0};

    if (!root)
        return;

    g_auto(TslCodec) reader = tsl_codec_reader(root);
    view.shown_rows = view.hidden_rows = 0;
    code_looks(&reader, &view, &read);
    if (reader.fault)
        return;
    scene->view = view;
    fit_view(scene);
    *plan = read;
}

void tsl_looks_show_review(const TslFigurePlan *plan, TslScene *scene)
{
    g_autofree char *text = tsl_looks_write(&plan->review, &(TslFigurePlan){0});

    tsl_looks_read(text, scene, &(TslFigurePlan){0});
}

char *tsl_habits_write(const TslFigureChoices *choices)
{
    g_auto(TslCodec) writer = tsl_codec_writer();
    TslFigureChoices copy = *choices;

    code_habits(&writer, &copy);
    return tsl_codec_finish(&writer);
}

void tsl_habits_read(const char *text, TslFigureChoices *choices)
{
    g_autoptr(JsonNode) root = text ? json_from_string(text, NULL) : NULL;
    TslFigureChoices read = *choices;

    if (!root)
        return;

    g_auto(TslCodec) reader = tsl_codec_reader(root);
    code_habits(&reader, &read);
    if (!reader.fault)
        *choices = read;
}
