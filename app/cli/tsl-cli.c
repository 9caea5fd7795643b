#include <glib.h>

int main(void)
{
    g_print("teasel-cli %s\n", TSL_VERSION);
    return 0;
}
