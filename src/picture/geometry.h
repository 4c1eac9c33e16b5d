/* Places in a picture: in pixels, or in a terminal's cells, from the top left. */
#ifndef PICTURE_GEOMETRY_H
#define PICTURE_GEOMETRY_H

typedef struct {
    int x, y, width, height;
} box;

typedef struct {
    double x, y;
} point;

#endif
