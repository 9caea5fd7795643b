/* The one name of each source, and the name and colour of each class. The strings are new. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* Its name, or else "Source 1". */
char *tsl_source_label(const TslScene *scene, size_t source);

/* Where there is little room: its name, or else its bare number. */
char *tsl_source_brief_label(const TslScene *scene, size_t source);

/* Whether each source has a class that stands for it, with its number, name and colour. */
bool tsl_classes_are_sources(const TslScene *scene);

/* Whether there is one label map, on the data's grid. Its classes can be named, coloured and
 * merged. */
bool tsl_scene_has_one_map(const TslScene *scene);

/* Those that are not merged into others. Returns how many. */
size_t tsl_list_classes(const TslScene *scene, size_t *classes);

char *tsl_class_label(const TslScene *scene, size_t class_index);
TslColour tsl_scene_class_colour(const TslScene *scene, size_t class_index);
/* That of the class that it is merged into. */
TslColour tsl_scene_shown_class_colour(const TslScene *scene, size_t class_index);

/* A sentence on what is removed or kept; NULL for nothing. */
char *tsl_describe_choices(const TslScene *scene);
