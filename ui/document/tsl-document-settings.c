/* A document's settings: those that were asked for, and those in force. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "document/tsl-document-private.h"
#include "methods/tsl-methods.h"
#include "settings/tsl-given-mixing.h"

const TslSettings *tsl_document_get_settings(TslDocument *self)
{
    return &self->settings;
}

static void configure(TslDocument *self, const TslSettings *settings)
{
    const bool is_paused = tsl_document_get_state(self) == TSL_RUN_PAUSED;
    TslRun *run = tsl_document_need_run(self);

    self->follows_run = false;
    self->settings = *settings;
    tsl_run_configure(run, &self->settings);
    tsl_document_set_paused(self, is_paused);
}

void tsl_document_change_settings(TslDocument *self, const TslSettings *settings, const char *label)
{
    tsl_document_remember(self, label, true, NULL);
    configure(self, settings);
}

void tsl_document_set_settings(TslDocument *self, const TslSettings *settings)
{
    tsl_document_change_settings(self, settings, _("Settings"));
}

/* Another K finds other classes, unless strokes hold them, so their names would mislead. */
static void forget_classes(TslDocument *self)
{
    TslSourceChoice choice = tsl_document_get_choice(self, 0);

    if (!tsl_classes_are_chosen(choice.classes))
        return;
    memset(choice.classes, 0, sizeof choice.classes);
    tsl_presenter_choose(self->presenter, 0, choice);
}

void tsl_document_set_setting(TslDocument *self, TslSettingId id, size_t source, double value)
{
    const TslEstimate *shown = tsl_scene_estimate(self->scene);
    TslSettings settings = self->settings;

    tsl_settings_set(&settings, id, source, value);
    if (id == TSL_SETTING_START && settings.start == TSL_START_GIVEN)
        tsl_settings_start_from(&settings, shown->n_channels, shown->n_sources, shown->mixing);
    /* A given A is for one number of sources. */
    if (id == TSL_SETTING_SOURCES && settings.start == TSL_START_GIVEN &&
        value != (double)shown->n_sources)
        settings.start = TSL_START_AUTO;
    /* One slide or run of clicks is one change. */
    tsl_document_remember(
        self, _(tsl_setting_info(id)->label), true,
        tsl_setting_info(id)->choices ? NULL : g_intern_static_string(tsl_setting_info(id)->name));
    if (id == TSL_SETTING_CLASSES && !settings.painting &&
        value != tsl_document_resolve_setting(self, id, source))
        forget_classes(self);
    configure(self, &settings);
}

double tsl_document_resolve_setting(TslDocument *self, TslSettingId id, size_t source)
{
    const TslResult *result = tsl_scene_result(self->scene);
    const double asked = tsl_settings_get(&self->settings, id, source);
    double sum = 0;

    if (asked != TSL_AUTO)
        return asked;
    if (source != TSL_ALL_SOURCES)
        return tsl_settings_get(&result->settings, id, source);
    for (size_t each = 0; each < result->estimate->n_sources; each++)
        sum += tsl_settings_get(&result->settings, id, each);
    return sum / (double)result->estimate->n_sources;
}

const TslChoice *tsl_document_resolve_choice(TslDocument *self, TslSettingId id)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    const double value = tsl_document_resolve_setting(self, id, 0);

    return value >= 0 && value <= info->max ? &info->choices[(size_t)value] : NULL;
}

bool tsl_document_setting_applies(TslDocument *self, TslSettingId id)
{
    TslSettings settings = self->settings;

    if (id == TSL_SETTING_LOCK_SPECTRA && !self->inputs->whole->spectra)
        return false;
    /* What Auto made of these two decides which other settings count. */
    if (id != TSL_SETTING_NON_NEGATIVE)
        settings.is_non_negative =
            (int)tsl_document_resolve_setting(self, TSL_SETTING_NON_NEGATIVE, 0);
    if (id != TSL_SETTING_SHARED_LABELS)
        settings.shares_labels =
            (int)tsl_document_resolve_setting(self, TSL_SETTING_SHARED_LABELS, 0);
    if (tsl_scene_is_room(self->scene))
        settings.is_room = true;
    if (id == (self->inputs->whole->grid.kind == TSL_KIND_IMAGE ? TSL_SETTING_ROOM
                                                                : TSL_SETTING_REGISTER))
        return false;
    /* A domain that the user has set narrows Auto's choice of prior, so it stays within reach. */
    if (id != TSL_SETTING_DOMAIN || settings.domain == TSL_DOMAIN_AUTO)
        settings.prior = (TslPrior)tsl_document_resolve_setting(self, TSL_SETTING_PRIOR, 0);
    return tsl_settings_applies(&settings, id);
}

const char *tsl_document_refusal(TslDocument *self, TslSettingId id, double value)
{
    TslSettings settings = self->settings;

    tsl_settings_set(&settings, id, TSL_ALL_SOURCES, value);
    return tsl_settings_refusal(&settings, tsl_scene_dataset(self->scene)->grid.kind);
}
