/* The files that an exporter can write. Each keeps what it needs as it is now. */
#pragma once

#include "export/tsl-exporter.h"
#include "plot/figure/tsl-figure.h"
#include "plot/figure/tsl-row-export.h"

TslFiles tsl_files_of_figure(const TslFigure *figure);

/* Figures among them are on light paper. */
TslFiles tsl_files_of_row(const TslExport *export, const TslScene *scene);

/* Of the picture that is shown alone. It copies the scene. */
TslFiles tsl_files_of_picture(const TslScene *scene);
