#include "widgets/tsl-part-picker.h"

#include "plot/pictures/tsl-navigation.h"

/* A narrower drag was a slip of the hand. */
#define LEAST_WIDTH 3.0

TslPartPicker tsl_part_picker_begin(GtkGestureDrag *drag, const TslLayout *layout, TslPoint point)
{
    const TslTile *cell = tsl_layout_cell_at(layout, point);
    const GdkModifierType keys =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(drag));

    return cell && keys & GDK_SHIFT_MASK ? (TslPartPicker){true, *cell, point, point}
                                         : (TslPartPicker){0};
}

void tsl_part_picker_move(TslPartPicker *picker, TslPoint point)
{
    const TslRect rect = picker->cell.rect;

    picker->to = (TslPoint){CLAMP(point.x, rect.x, rect.x + rect.width),
                            CLAMP(point.y, rect.y, rect.y + rect.height)};
}

/* A stretch of a signal covers every lane. */
static TslRect find_rect(const TslPartPicker *picker, const TslLayout *layout)
{
    const TslPoint from = picker->from;
    const TslPoint to = picker->to;
    const bool is_image = layout->grid.kind == TSL_KIND_IMAGE;

    return (TslRect){fmin(from.x, to.x), is_image ? fmin(from.y, to.y) : layout->page.y,
                     fabs(to.x - from.x), is_image ? fabs(to.y - from.y) : layout->page.height};
}

void tsl_part_picker_draw(const TslPartPicker *picker, TslCanvas *canvas, const TslLayout *layout)
{
    if (picker->is_active)
        tsl_canvas_fill(canvas, find_rect(picker, layout),
                        tsl_colour_fade(canvas->theme.accent, 0.35));
}

void tsl_part_picker_end(TslPartPicker *picker, const TslLayout *layout, GtkWidget *widget)
{
    const TslPartPicker picked = *picker;
    const TslRect rect = find_rect(picker, layout);

    *picker = (TslPartPicker){0};
    if (!picked.is_active || fmin(rect.width, rect.height) < LEAST_WIDTH)
        return;

    const TslPoint first = tsl_layout_to_grid(layout, &picked.cell, (TslPoint){rect.x, rect.y});
    const TslPoint last = tsl_layout_to_grid(layout, &picked.cell,
                                             (TslPoint){rect.x + rect.width, rect.y + rect.height});
    const guint64 left = (guint64)fmax(first.x, 0);
    const guint64 top = layout->grid.kind == TSL_KIND_IMAGE ? (guint64)fmax(first.y, 0) : 0;
    const guint64 right = MIN((guint64)fmax(ceil(last.x), 0), layout->grid.width);
    const guint64 bottom = MIN((guint64)fmax(ceil(last.y), 1), layout->grid.height);

    if (left < right && top < bottom)
        gtk_widget_activate_action(widget, "win.leave-out", "(tttt)", left, top, right - left,
                                   bottom - top);
}
