plot_sources += files('tsl-part-text.c', 'tsl-why.c')
