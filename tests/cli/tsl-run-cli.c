#include "tsl-run-cli.h"

#include <string.h>

GSubprocess *tsl_start_cli(const char *arguments, GSpawnChildSetupFunc set_up)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autofree char *line = g_strconcat(TSL_CLI_PATH, "\n", arguments, NULL);
    g_auto(GStrv) argv = NULL;

    g_strdelimit(line + sizeof TSL_CLI_PATH, " ", '\n');
    argv = g_strsplit(line, "\n", -1);
    g_subprocess_launcher_set_cwd(launcher, tsl_scratch_path(""));
    g_subprocess_launcher_set_child_setup(launcher, set_up, NULL, NULL);
    GSubprocess *process = g_subprocess_launcher_spawnv(launcher, (const char **)argv, NULL);
    g_assert_nonnull(process);
    return process;
}

char *tsl_finish_cli(GSubprocess *process, int status)
{
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;

    g_assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, &out, &err, NULL));
    g_test_message("%s", g_strdelimit(err, "\n", ' '));
    g_assert_true(g_subprocess_get_if_exited(process));
    g_assert_cmpint(g_subprocess_get_exit_status(process), ==, status);
    g_assert_null(strchr(err, '\r')); /* no progress bar off a terminal */
    g_object_unref(process);
    return status == 0 ? g_steal_pointer(&out) : g_steal_pointer(&err);
}

void tsl_expect(const char *arguments, int status, const char *part)
{
    g_autofree char *text = tsl_finish_cli(tsl_start_cli(arguments, NULL), status);

    tsl_assert_contains(text, part);
}

JsonObject *tsl_run_for_json(const char *arguments)
{
    g_autofree char *text = tsl_finish_cli(tsl_start_cli(arguments, NULL), 0);
    g_autoptr(JsonNode) root = json_from_string(text, NULL);

    g_assert_nonnull(root);
    return json_node_dup_object(root);
}

JsonObject *tsl_json_item(JsonObject *object, const char *key, unsigned index)
{
    return json_array_get_object_element(json_object_get_array_member(object, key), index);
}
