/* Drives the real window through its actions and controls. Waiting has no clock of its own: the
 * test runner's time limit ends a wait for something that never comes. */
#pragma once

#include "shell/tsl-window.h"
#include "tsl-wait.h"

/* Auto is the first entry of its list. */
#define AFTER_AUTO 1

typedef struct {
    TslWindow *window;
    char *folder;
} TslFixture;

void tsl_fixture_init(int *argc, char ***argv);
void tsl_fixture_set_up(TslFixture *fixture, gconstpointer data);
void tsl_fixture_tear_down(TslFixture *fixture, gconstpointer data);
GFile *tsl_fixture_file(const TslFixture *fixture, const char *name);

/* The first widget on screen whose name, or text if it is a label, matches `pattern`. */
gpointer tsl_find_widget(gpointer root, const char *pattern);

GObject *tsl_find_controller(gpointer widget, GType type);

/* The visible window of this type, or NULL. */
gpointer tsl_find_window(GType type);

/* Waits for a question with this heading. */
void tsl_answer(const char *heading, const char *response);

/* A table of three switching signals in four channels, which have these names. */
GFile *tsl_fixture_write_table(const TslFixture *fixture, const char *name,
                               const char *const *channels);

/* Drops the file, and waits until it is open. */
TslDocument *tsl_fixture_open_file(const TslFixture *fixture, GFile *file);

/* Waits until `earlier`, which may be NULL, is no longer the window's. */
TslDocument *tsl_fixture_next_document(const TslFixture *fixture, TslDocument *earlier);

void tsl_fixture_show_page(const TslFixture *fixture, const char *name);
const TslScene *tsl_fixture_scene(const TslFixture *fixture);
void tsl_fixture_activate(const TslFixture *fixture, const char *action);
void tsl_fixture_open_example(const TslFixture *fixture, const char *id);
void tsl_fixture_drop_file(const TslFixture *fixture, GFile *file);
void tsl_fixture_run_to_the_end(const TslFixture *fixture);
void tsl_fixture_add(const char *path, void (*test)(TslFixture *, gconstpointer), const char *data);
