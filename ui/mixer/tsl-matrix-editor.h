/* The entries of a recipe's matrix, to type in or to step with the arrow keys and the wheel. */
#pragma once

#include <adwaita.h>

#include "mixer/tsl-mixing.h"

#define TSL_TYPE_MATRIX_EDITOR (tsl_matrix_editor_get_type())
G_DECLARE_FINAL_TYPE(TslMatrixEditor, tsl_matrix_editor, TSL, MATRIX_EDITOR, GtkGrid)

void tsl_matrix_editor_bind(TslMatrixEditor *self, TslMixing *mixing);
