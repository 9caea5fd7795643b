/* The NIfTI library, for the reader and the writer. */
#pragma once

#include <glib.h>
#include <nifti2_io.h>
#include <stddef.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(nifti_image, nifti_image_free)
