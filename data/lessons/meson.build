data_resources += gnome.compile_resources('tsl-lessons', 'lessons.gresource.xml', c_name: 'tsl_lessons')
