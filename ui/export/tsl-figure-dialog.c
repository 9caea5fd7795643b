#include "export/tsl-figure-dialog.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-clipboard.h"
#include "common/tsl-panel-view.h"
#include "common/tsl-widgets.h"
#include "plot/figure/tsl-animation.h"
#include "plot/figure/tsl-preview.h"

#define PIXELS_A_MILLIMETRE (TSL_PIXELS_AN_INCH / 25.4)

/* Of plain text in a sheet that is drawn at its own size. */
#define TYPE_POINTS 9.0

struct _TslFigureDialog {
    AdwWindow parent_instance;
    TslPanelView *preview;
    GtkLabel *summary;
    GtkDropDown *format, *shape;
    GtkSpinButton *width, *n_frames;
    GtkLabel *width_unit;
    GtkEditable *title;
    GtkCheckButton *dark, *caption, *letters;
    GtkBox *ticks; /* a check button for each of the panels */
    GPtrArray *panels;
    TslFigure figure;        /* it owns the sheet */
    double chosen_widths[2]; /* by the user, in pixels: for a picture and for a vector file; or 0 */
    bool is_updating;
};

G_DEFINE_FINAL_TYPE(TslFigureDialog, tsl_figure_dialog, ADW_TYPE_WINDOW)

static TslPanel *compose(TslFigureDialog *self)
{
    g_autoptr(GPtrArray) ticked = g_ptr_array_new();
    GtkWidget *tick = gtk_widget_get_first_child(GTK_WIDGET(self->ticks));
    const TslSheetStyle style = {
        .title = gtk_editable_get_text(self->title),
        .shape = (TslSheetShape)gtk_drop_down_get_selected(self->shape),
        .has_caption = gtk_check_button_get_active(self->caption),
        .has_letters = gtk_check_button_get_active(self->letters),
    };

    for (size_t i = 0; tick; i++, tick = gtk_widget_get_next_sibling(tick))
        if (gtk_check_button_get_active(GTK_CHECK_BUTTON(tick)))
            g_ptr_array_add(ticked, self->panels->pdata[i]);
    return ticked->len > 0 ? tsl_sheet_compose((TslPanel **)ticked->pdata, ticked->len, style)
                           : NULL;
}

static const char *find_obstacle(const TslFigure *figure)
{
    if (!figure->sheet)
        return _("Tick at least one panel.");
    if (tsl_figure_is_animated(figure) && !tsl_sheet_get_run(figure->sheet))
        return _("An animation shows a run that was made in this window. Play the run, and export "
                 "from the Separate page.");
    return NULL;
}

static double pixels_a_unit(const TslFigure *figure)
{
    return tsl_figure_is_vector(figure) ? PIXELS_A_MILLIMETRE : 1;
}

static char *summarise(const TslFigure *figure)
{
    const TslRect size = tsl_figure_measure(figure);

    if (!tsl_figure_is_vector(figure))
        return g_strdup_printf(_("%.0f × %.0f pixels"), size.width, size.height);
    return g_strdup_printf(_("%.0f × %.0f mm, with type of %.1f points"),
                           size.width / PIXELS_A_MILLIMETRE, size.height / PIXELS_A_MILLIMETRE,
                           TYPE_POINTS * size.width / figure->sheet->width);
}

static void show_size(TslFigureDialog *self)
{
    TslFigure *figure = &self->figure;
    const double unit = pixels_a_unit(figure);
    const double greatest = tsl_figure_greatest_width(figure);

    figure->width = fmin(self->chosen_widths[tsl_figure_is_vector(figure)], greatest);
    self->is_updating = true;
    gtk_spin_button_set_range(self->width, ceil(TSL_NARROWEST_FIGURE / unit),
                              floor(greatest / unit));
    gtk_spin_button_set_value(self->width, round(tsl_figure_measure(figure).width / unit));
    gtk_spin_button_set_increments(self->width, tsl_figure_is_vector(figure) ? 5 : 100, 0);
    if (tsl_figure_is_animated(figure)) {
        const size_t most = tsl_animation_greatest_length(figure);

        gtk_spin_button_set_range(self->n_frames, 2, (double)most);
        gtk_spin_button_set_value(
            self->n_frames,
            (double)(figure->n_frames > 0 ? figure->n_frames : tsl_animation_usual_length(figure)));
    }
    self->is_updating = false;
}

static void update(TslFigureDialog *self)
{
    TslFigure *figure = &self->figure;

    if (self->is_updating || !self->panels)
        return;
    g_clear_pointer(&figure->sheet, tsl_panel_unref);
    figure->sheet = compose(self);
    figure->format = (TslFigureFormat)gtk_drop_down_get_selected(self->format);
    figure->theme = tsl_theme_default(gtk_check_button_get_active(self->dark));

    const char *obstacle = find_obstacle(figure);
    if (!obstacle)
        show_size(self);

    g_autoptr(TslPanel) preview = figure->sheet ? tsl_preview_new(figure) : NULL;
    g_autofree char *summary = obstacle ? g_strdup(obstacle) : summarise(figure);

    tsl_panel_view_set_panel(self->preview, preview);
    gtk_label_set_text(self->summary, summary);
    gtk_label_set_text(self->width_unit, tsl_figure_is_vector(figure) ? _("mm") : _("pixels"));
    gtk_widget_set_visible(GTK_WIDGET(self->n_frames), tsl_figure_is_animated(figure) && !obstacle);
    gtk_widget_set_sensitive(GTK_WIDGET(self->width), !obstacle);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "figure.export", !obstacle);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "figure.copy", figure->sheet != NULL);
}

static void on_number_changed(TslFigureDialog *self, GtkSpinButton *button)
{
    const double value = gtk_spin_button_get_value(button);

    if (self->is_updating)
        return;
    if (button == self->width)
        self->chosen_widths[tsl_figure_is_vector(&self->figure)] =
            value * pixels_a_unit(&self->figure);
    else
        self->figure.n_frames = (size_t)value;
    update(self);
}

static void tick_all(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *is_ticked)
{
    TslFigureDialog *self = TSL_FIGURE_DIALOG(widget);

    self->is_updating = true;
    for (GtkWidget *tick = gtk_widget_get_first_child(GTK_WIDGET(self->ticks)); tick;
         tick = gtk_widget_get_next_sibling(tick))
        gtk_check_button_set_active(GTK_CHECK_BUTTON(tick), g_variant_get_boolean(is_ticked));
    self->is_updating = false;
    update(self);
}

static void on_export(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                      GVariant *parameter G_GNUC_UNUSED)
{
    TslFigureDialog *self = TSL_FIGURE_DIALOG(widget);

    /* A number that is still being typed counts too. */
    gtk_spin_button_update(self->width);
    if (gtk_widget_get_visible(GTK_WIDGET(self->n_frames)))
        gtk_spin_button_update(self->n_frames);
    g_signal_emit_by_name(self, "export");
}

static void on_copy(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                    GVariant *parameter G_GNUC_UNUSED)
{
    TslFigureDialog *self = TSL_FIGURE_DIALOG(widget);
    const TslFigure picture = {
        self->figure.sheet, self->figure.theme, TSL_FIGURE_PNG,
        .width = fmin(self->chosen_widths[0], tsl_figure_greatest_width(&self->figure))};

    tsl_clipboard_copy_figure(GTK_WIDGET(self->preview), &picture);
}

/* The panels hold whole results, which should not outlive their page. */
static void drop_panels(TslFigureDialog *self)
{
    g_clear_pointer(&self->panels, g_ptr_array_unref);
    g_clear_pointer(&self->figure.sheet, tsl_panel_unref);
}

static void on_hidden(TslFigureDialog *self)
{
    drop_panels(self);
    tsl_panel_view_set_panel(self->preview, NULL);
}

static void tsl_figure_dialog_dispose(GObject *object)
{
    drop_panels(TSL_FIGURE_DIALOG(object));
    g_signal_handlers_disconnect_by_data(object, object);
    G_OBJECT_CLASS(tsl_figure_dialog_parent_class)->dispose(object);
}

static void tsl_figure_dialog_class_init(TslFigureDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tsl_figure_dialog_dispose;
    g_signal_new("export", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    gtk_widget_class_install_action(widget_class, "figure.export", NULL, on_export);
    gtk_widget_class_install_action(widget_class, "figure.copy", NULL, on_copy);
    gtk_widget_class_install_action(widget_class, "figure.tick-all", "b", tick_all);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

    g_type_ensure(TSL_TYPE_PANEL_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-figure-dialog"));
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, preview);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, summary);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, format);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, shape);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, width);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, width_unit);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, n_frames);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, title);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, dark);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, caption);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, letters);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, ticks);
    gtk_widget_class_bind_template_callback(widget_class, update);
    gtk_widget_class_bind_template_callback(widget_class, on_number_changed);
}

static void tsl_figure_dialog_init(TslFigureDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_swapped(self, "hide", G_CALLBACK(on_hidden), self);
}

TslFigureDialog *tsl_figure_dialog_new(GtkWindow *parent)
{
    return g_object_new(TSL_TYPE_FIGURE_DIALOG, "transient-for", parent, NULL);
}

static void add_tick(TslFigureDialog *self, const TslPanel *panel, bool is_ticked)
{
    GtkWidget *tick = gtk_check_button_new();
    GtkWidget *label = tsl_label_new(panel->title, NULL);

    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_END);
    gtk_check_button_set_child(GTK_CHECK_BUTTON(tick), label);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(tick), is_ticked);
    tsl_widget_set_label(tick, panel->title);
    g_signal_connect_swapped(tick, "toggled", G_CALLBACK(update), self);
    gtk_box_append(self->ticks, tick);
}

void tsl_figure_dialog_open(TslFigureDialog *self, GPtrArray *panels, const TslPanel *chosen,
                            bool is_animated)
{
    const TslScene *scene = chosen ? NULL : tsl_scene_panel_get_scene(panels->pdata[0]);
    GtkWidget *tick = NULL;

    drop_panels(self);
    while ((tick = gtk_widget_get_first_child(GTK_WIDGET(self->ticks))))
        gtk_box_remove(self->ticks, tick);
    for (size_t i = 0; i < panels->len; i++)
        add_tick(self, panels->pdata[i], !chosen || panels->pdata[i] == chosen);
    gtk_editable_set_text(self->title, scene ? tsl_scene_dataset(scene)->name : "");
    gtk_check_button_set_active(self->caption, scene != NULL);
    if (is_animated != tsl_figure_is_animated(&self->figure))
        gtk_drop_down_set_selected(self->format, is_animated ? TSL_FIGURE_GIF : TSL_FIGURE_PNG);
    self->figure.n_frames = 0;
    self->panels = g_ptr_array_ref(panels);
    update(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->format));
    gtk_window_present(GTK_WINDOW(self));
}

const TslFigure *tsl_figure_dialog_get_figure(TslFigureDialog *self)
{
    return &self->figure;
}
