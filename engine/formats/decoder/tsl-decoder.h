/* FITS, MAT and NPZ files are read by a program of their own, teasel-decode. A damaged file can
 * crash cfitsio or HDF5, and loading the libraries would add a third to the start of every run.
 *
 *     teasel-decode FORMAT PATH OPTION...    with the text of every TslReadOption, in order
 *
 * It prints the size of a report, the report, and then the floats of each channel. */
#pragma once

#include "formats/tsl-reader.h"

/* The whole of that program. Returns its exit status. */
int tsl_decoder_serve(int argc, char **argv);

/* The report on a data set, or else on an error, with what the reader noted in either case. */
GVariant *tsl_report_new(const TslDataset *dataset, const GError *error,
                         const TslProvenance *provenance);

/* Gives that data set, with zeros for its values, or that error. */
TslDataset *tsl_report_read(GBytes *report, const TslInput *input, GError **error);
