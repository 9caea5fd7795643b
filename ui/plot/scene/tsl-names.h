/* The one name of each source, and the name and colour of each class. The strings are new. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* Its name, or else "Source 1". */
char *tsl_source_label(const TslScene *scene, size_t source);

/* Where there is little room: its name, or else its bare number. */
char *tsl_source_brief_label(const TslScene *scene, size_t source);

/* Whether class k stands for source k, whose name and colour it then has. */
bool tsl_classes_are_sources(const TslScene *scene);

char *tsl_class_label(const TslScene *scene, size_t class_index);
TslColour tsl_scene_class_colour(const TslScene *scene, size_t class_index);

/* A sentence on what is removed or kept; NULL for nothing. */
char *tsl_describe_choices(const TslScene *scene);
