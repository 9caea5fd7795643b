/* For a build without the `sound` feature. */
#include "widgets/tsl-speaker.h"

#include <glib/gi18n-lib.h>

bool tsl_speaker_play(TslClip *clip G_GNUC_UNUSED, GCancellable *cancellable G_GNUC_UNUSED,
                      GError **error)
{
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        _("Cannot play sound: this copy of Teasel was built without it."));
    return false;
}
