/* An input is the header, which also serves as the file of markers and as that of samples. */
#include "tsl-fuzz.h"

static bool feed(const uint8_t *bytes, size_t size)
{
    /* Whole frames, for any of the types and up to four channels. */
    tsl_fuzz_write("a.eeg", bytes, size - size % 48);

    g_autoptr(TslDataset) dataset = tsl_fuzz_read(
        tsl_read_brainvision, tsl_fuzz_write("a.vhdr", bytes, size), bytes, size, NULL);

    if (dataset)
        tsl_fuzz_export(dataset, TSL_FORMAT_EDF);
    return dataset != NULL;
}

static void add_seeds(GPtrArray *seeds)
{
    static const char *const layouts[] = {
        "DataOrientation=VECTORIZED\nCodepage=UTF-8\n[Binary Infos]\nBinaryFormat=INT_32\n",
        "DataType=TIMEDOMAIN\n[Binary Infos]\nBinaryFormat=UINT_16\nUseBigEndianOrder=YES\n",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        GString *seed = g_string_new(
            "Brain Vision Data Exchange Header File Version 1.0\n[Common Infos]\nDataFile=a.eeg\n"
            "MarkerFile=a.vhdr\nDataFormat=BINARY\nNumberOfChannels=2\nSamplingInterval=4000\n");

        g_string_append(seed, layouts[i]);
        g_string_append(
            seed,
            "[Channel Infos]\nCh1=C\\1z,,0.5,µV\nCh2=Status\n[Coordinates]\nCh1=1,45,90\n[Marker "
            "Infos]\n"
            "Mk1=New Segment,,1,1,0,20200131235958250000\nMk2=Stimulus,S 1,3,2,0\n");
        tsl_fuzz_add_seed(seeds, seed);
    }
}

const TslFuzzTarget tsl_fuzz_brainvision = {"brainvision", feed, add_seeds};
