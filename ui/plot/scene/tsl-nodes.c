#include "plot/scene/tsl-nodes.h"

static const struct {
    TslIterationPart part;
    TslRowId row;
    const char *plot;
} nodes[TSL_N_NODES] = {
    [TSL_NODE_NONE] = {TSL_PART_NONE, .row = TSL_N_ROWS},
    [TSL_NODE_CHANNELS] = {TSL_PART_NONE, .row = TSL_ROW_OBSERVED},
    [TSL_NODE_SOURCES] = {TSL_PART_SOURCES, .row = TSL_ROW_SOURCES},
    [TSL_NODE_HIDDEN] = {TSL_PART_HIDDEN, .row = TSL_ROW_LABELS},
    [TSL_NODE_MIXING] = {TSL_PART_PARAMETERS, TSL_N_ROWS, "matrix"},
    [TSL_NODE_NOISE] = {TSL_PART_PARAMETERS, TSL_N_ROWS, "noise"},
    [TSL_NODE_OFFSET] = {TSL_PART_PARAMETERS, .row = TSL_ROW_OFFSET},
    [TSL_NODE_LAWS] = {TSL_PART_PARAMETERS, TSL_N_ROWS, "laws"},
};

bool tsl_node_is_lit(const TslScene *scene, TslNode node)
{
    const TslIterationPart part = scene->snapshot->part;

    if (scene->view.node != TSL_NODE_NONE)
        return node == scene->view.node && !scene->view.is_printed;
    /* A start finds only A. */
    if (!tsl_step_has_prior(&tsl_scene_estimate(scene)->step) && node != TSL_NODE_MIXING &&
        node != TSL_NODE_SOURCES)
        return false;
    return part != TSL_PART_NONE && part == nodes[node].part;
}

TslRowId tsl_node_row(const TslScene *scene, TslNode node)
{
    /* A constant offset is seen only in the channels. */
    if (node == TSL_NODE_OFFSET &&
        !tsl_observation_has_offset(tsl_scene_result(scene)->observation))
        return TSL_ROW_OBSERVED;
    return node == TSL_NODE_HIDDEN && tsl_scene_prior(scene).law == TSL_LAW_POTENTIAL
               ? TSL_ROW_VARIANCES
               : nodes[node].row;
}

const char *tsl_node_plot(TslNode node)
{
    return nodes[node].plot;
}

bool tsl_row_is_lit(const TslScene *scene, TslRowId row)
{
    /* No part changes the data. */
    if (row == TSL_ROW_OBSERVED && scene->view.node == TSL_NODE_NONE)
        return false;
    for (TslNode node = 0; node < TSL_N_NODES; node++)
        if (tsl_node_row(scene, node) == row && tsl_node_is_lit(scene, node))
            return true;
    return false;
}

bool tsl_plot_is_lit(const TslScene *scene, const char *name)
{
    for (TslNode node = 0; node < TSL_N_NODES; node++)
        if (g_strcmp0(nodes[node].plot, name) == 0 && tsl_node_is_lit(scene, node))
            return true;
    return false;
}
