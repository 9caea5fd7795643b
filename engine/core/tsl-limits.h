/* The stated limits. Input past one of them is refused before any work is done. */
#pragma once

#include <stddef.h>

#define TSL_MAX_CHANNELS 512
#define TSL_MAX_SOURCES 128
#define TSL_MAX_CLASSES 8
#define TSL_MAX_ORDER 16
#define TSL_MAX_COMPONENTS 64
#define TSL_LEAST_HOP 8
#define TSL_MAX_HOP 8192
#define TSL_MAX_MICROPHONES 8 /* in a room */

/* Where the labels of all sources are enumerated together. */
#define TSL_MAX_JOINT_SOURCES 16
#define TSL_MAX_JOINT_CLASSES 1024

/* Sources with a full covariance in each class. */
#define TSL_MAX_CORRELATED 16

/* Channels times sites. */
#define TSL_MAX_VALUES ((size_t)1 << 30)
