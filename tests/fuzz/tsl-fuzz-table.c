/* An input is a line of options, then the table. */
#include "tsl-fuzz.h"

static bool feed(const uint8_t *bytes, size_t size)
{
    g_autoptr(TslDataset) dataset = tsl_fuzz_read_with_options(tsl_read_table, bytes, size);

    if (dataset)
        tsl_fuzz_export(dataset, size % 4 == 0 ? TSL_FORMAT_EDF : TSL_FORMAT_CSV);
    return dataset != NULL;
}

static void add_seeds(GPtrArray *seeds)
{
    static const char *const texts[] = {
        "\ntime (ms),a [uV],b\n0,1.5,2\n4,NaN,-3e2\n8,2,\n12,7,1D-1\nTotal,1,2\n",
        "\n\xef\xbb\xbf"
        "Title\r\nZeit;\"a;b\";c\r\ns;V;V\r\n0,1;1.234,5;2\r\n0,2;3;N/A\r\n0,3;1;5\r\n",
        "\n%Sample rate = 250 Hz\n%Number of channels = 1\n0, 5, 2, 12:00:00.004\n"
        "1, 3, 9, 12:00:00.008\n2, 4, 1, 12:00:00.012\n3, 9, 1, 12:00:00.016\n",
        "\ndate\tx\tnote\n2020-01-01T00:00:00Z\t1\tup\n2020-01-02T00:00:00Z\t#DIV/0!\t=1\n"
        "2020-01-03T00:00:00Z\t3\t\"a\nb\"\n",
        "\ntimestamp|a|b\n1600000000|1|9\n1600000001|5|2\n1600000002|2|4\n",
        "\n  1 9 3 8 5 6\r  4 2 7 1 0 3\r",
        "\nwavelength (nm),400,410,420,430\nleaf,3,1,4,1\nsoil,5,9,2,6\n",
        "\n1\n\n3\n2\n",
        "\n,,6,7,8,9\n0,0,1,2,3,4\n1,0,1,2,3,4\n2,0,1,2,3,4\n0,1,1,2,3,4\n1,1,1,2,3,4\n2,1,1,2,3,"
        "4\n0,2,1,2,3,4\n1,2,1,2,3,4\n2,2,1,2,3,4\n",
        "\nt,a,note\n0,0\n1,2\n2,7\n2,,blink\n3,1\n4,1,x\n5,8\n6,3\n7,9\n8,2\n",
        "\nwhen;a\n31.12.2020 23:59;1\n1/2/21 1:00:00,5 PM;5\n03-Jan-2021;2\n",
        "skip-rows=1 roles=1=data,2=axis\n\"title\nX,a,Increment\nSequence,V,2e-6\n1,5\n2,3\n3,9\n",
        "as=image\n1,5,3\n9,2,6\n4,8,7\n",
        "shape=2x2 channel-axis=1\n5,2\n3,9\n8,1\n4,7\n",
        "encoding=cp1252 separator=semicolon decimal=comma\n\xb5;b\n1,5;2\n0;3\n7;1\n",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        tsl_fuzz_add_seed(seeds, g_string_new(texts[i]));
}

const TslFuzzTarget tsl_fuzz_table = {"table", feed, add_seeds};
