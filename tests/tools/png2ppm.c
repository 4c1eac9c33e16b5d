/* Turns a PNG on standard input into a PPM, whose bytes a test can compare. */
#include <png.h>
#include <stdbool.h>
#include <stdlib.h>

int main(void) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_stdio(&image, stdin)) {
        return EXIT_FAILURE;
    }
    image.format = PNG_FORMAT_RGB;
    const size_t bytes = (size_t)3 * image.width * image.height;
    void *pixels = malloc(bytes);
    const bool ok = pixels != NULL && png_image_finish_read(&image, NULL, pixels, 0, NULL) &&
                    printf("P6\n%u %u\n255\n", image.width, image.height) > 0 &&
                    fwrite(pixels, 1, bytes, stdout) == bytes;
    png_image_free(&image);
    free(pixels);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
