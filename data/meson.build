data_resources = [gnome.compile_resources('tsl-data', 'teasel.gresource.xml', c_name: 'tsl_data')]

subdir('lessons')
