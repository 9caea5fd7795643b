/* The paper of a page as its offset: the shade that is left when every thin dark mark is closed. */
#pragma once

#include "observation/tsl-draft.h"

/* Whether an image is mostly an even, light ground with thin dark marks on it. */
bool tsl_looks_like_page(const TslDataset *dataset);

/* In those rows of an image. It leaves the draft sealed. */
void tsl_find_paper(TslDraft *draft, size_t first, size_t end);

/* After that, and likewise. */
void tsl_find_main_ink(TslDraft *draft);
