/* The tiles or lanes, with zooming, panning, scrolling and the read-out under the pointer. */
#pragma once

#include "common/tsl-scene-view.h"
#include "plot/pictures/tsl-layout.h"
#include "widgets/tsl-tool.h"

#define TSL_TYPE_PICTURE_AREA (tsl_picture_area_get_type())
G_DECLARE_FINAL_TYPE(TslPictureArea, tsl_picture_area, TSL, PICTURE_AREA, AdwBin)

void tsl_picture_area_bind(TslPictureArea *self, TslDocument *document);

/* Pictures that are not those of one scene. `describe` is as tsl_readout_describe(). */
typedef struct {
    TslLayout (*lay_out)(gpointer owner, TslRect area);
    TslPanelMaker make_panel;
    char *(*describe)(gpointer owner, const TslLayout *layout, TslPoint pointer);
    bool is_fixed; /* a double click picks no picture */
} TslPictureSource;

/* `document` holds only the view. `source` must be static, and `owner` must outlive the area. */
void tsl_picture_area_bind_source(TslPictureArea *self, TslDocument *document,
                                  const TslPictureSource *source, gpointer owner);

void tsl_picture_area_set_tool(TslPictureArea *self, const TslTool *tool);

/* Marks the sample that is being heard; NaN for none. */
void tsl_picture_area_set_playhead(TslPictureArea *self, double place);

/* The sites that each tile or lane shows. */
TslCrop tsl_picture_area_get_part(TslPictureArea *self);

#define TSL_ZOOM_STEP 1.5

/* About the middle of what is shown. A factor of 0 shows all of the data. */
void tsl_picture_area_zoom(TslPictureArea *self, double factor);
