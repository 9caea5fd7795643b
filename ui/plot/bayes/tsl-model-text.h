/* The model of a plan, in symbols and words. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* Static strings. Pass the meaning through gettext. */
typedef struct {
    const char *symbol; /* NULL where the model lacks the node */
    const char *law;    /* given its parents, as tsl-formula.h reads it */
    const char *meaning;
    const char *factor; /* its part of the posterior; NULL where it has no prior */
    bool is_tied;       /* to the same node at the neighbouring sites */
} TslNodeText;

TslNodeText tsl_node_text(const TslScene *scene, TslNode node);

/* The three terms of Bayes' rule, as new formulas. */
typedef struct {
    char *posterior, *likelihood, *priors;
} TslBayesRule;

TslBayesRule tsl_bayes_rule(const TslScene *scene);
void tsl_bayes_rule_clear(TslBayesRule *rule);

/* Translated: the symbols that are no nodes, and the domain. */
char *tsl_model_footnote(const TslScene *scene);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslBayesRule, tsl_bayes_rule_clear)
