#pragma once

/* Without a graphics card GTK would emulate OpenGL, which is several times slower than drawing
 * with Cairo. It may set GSK_RENDERER, so call it before any thread starts. */
void tsl_choose_renderer(void);
