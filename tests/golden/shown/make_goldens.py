"""Makes the images of images.test whose tags change what they show, in the current directory.

Needs NumPy and Pillow. Each image shows the .npy whose name its own starts with, and a .bad one is
refused. Pillow confirms each orientation.
"""

import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

Pixels = NDArray[Any]
Tags = dict[int, list[int] | bytes]

ORIENTATION = 274
random = np.random.default_rng(20)


def saved(name: str, pixels: Pixels) -> Pixels:
    np.save(name, np.ascontiguousarray(pixels))
    return pixels


def stored(shown: Pixels, orientation: int) -> Pixels:
    """The pixels that a camera stores under that tag, for a last two axes of rows and columns."""
    pixels = shown.swapaxes(-1, -2) if orientation > 4 else shown
    pixels = pixels[..., ::-1, :] if orientation in (3, 4, 6, 7) else pixels
    return pixels[..., ::-1] if orientation in (2, 3, 7, 8) else pixels


def save_turned(name: str, shown: Pixels, orientation: int, **options: Any) -> None:
    pixels = stored(shown, orientation)
    image = Image.fromarray(np.moveaxis(pixels, 0, -1) if pixels.ndim == 3 else pixels)
    exif = Image.Exif()
    exif.endian = "<>"[orientation % 2]
    exif[ORIENTATION] = orientation
    image.save(name, exif=exif, **options)
    if not name.endswith(".tif"):
        upright = np.array(ImageOps.exif_transpose(Image.open(name)))
        assert np.array_equal(np.moveaxis(upright, -1, 0) if shown.ndim == 3 else upright, shown)


def write_tiff(name: str, tags: Tags, parts: list[bytes], tail: bytes = b"") -> None:
    """One big-endian directory, and then its strips or tiles. An empty one is sparse."""
    offsets, counts = (324, 325) if 322 in tags else (273, 279)
    start = 1024
    places = np.cumsum([start] + [len(part) for part in parts])
    tags = {
        259: [1],
        262: [1],
        **tags,
        offsets: [int(places[i]) if part else 0 for i, part in enumerate(parts)],
        counts: [len(part) for part in parts],
    }
    values_start = 8 + 2 + 12 * len(tags) + 4
    entries, values = b"", b""
    for tag, value in sorted(tags.items()):
        is_text = isinstance(value, bytes)
        data = bytes(value) if is_text else struct.pack(f">{len(value)}I", *value)
        entries += struct.pack(">HHI", tag, 2 if is_text else 4, len(value))
        entries += data if len(data) == 4 else struct.pack(">I", values_start + len(values))
        values += data if len(data) > 4 else b""
    head = b"MM\0*" + struct.pack(">IH", 8, len(tags)) + entries + bytes(4) + values
    Path(name).write_bytes(head.ljust(start, b"\0") + b"".join(parts) + tail)


def big(pixels: Pixels) -> bytes:
    return pixels.astype(pixels.dtype.newbyteorder(">")).tobytes()


def tags_of(pixels: Pixels, samples: int = 1) -> Tags:
    """For pixels whose last two axes are rows and columns."""
    return {
        256: [pixels.shape[-1]],
        257: [pixels.shape[-2]],
        258: [8 * pixels.itemsize] * samples,
        277: [samples],
        339: ["uif".index(pixels.dtype.kind) + 1] * samples,
    }


def make_orientations() -> None:
    color = saved("color.npy", random.integers(0, 256, (3, 3, 5), "uint8"))
    blocks = np.arange(20, 260, 40, dtype="uint8").reshape(2, 3).repeat(8, 0).repeat(8, 1)
    saved("blocks.npy", blocks)
    for orientation in range(1, 9):
        save_turned(f"color_{orientation}.png", color, orientation)
        save_turned(f"color_{orientation}.tif", color, orientation)
        save_turned(f"blocks_{orientation}.jpg", blocks, orientation, quality=100, optimize=True)

    # More than one of the tiles in which a page is turned, each way.
    rows, columns = np.mgrid[:137, :139]
    large = saved("large.npy", (7 * rows + 3 * columns).astype("uint8"))
    for orientation in (3, 6, 8):
        save_turned(f"large_{orientation}.png", large, orientation)

    data = Path("color_6.png").read_bytes()
    start, end = data.index(b"eXIf") - 4, data.index(b"IDAT") - 4
    moved = data[:start] + data[end:-12] + data[start:end] + data[-12:]
    Path("color_late_exif.png").write_bytes(moved)

    page, turned = Image.fromarray(color[0]), Image.fromarray(color[1])
    page.save("pages.tmp", "tiff", save_all=True, append_images=[turned], tiffinfo={ORIENTATION: 1})
    before, _, after = Path("pages.tmp").read_bytes().rpartition(struct.pack("<HHII", 274, 3, 1, 1))
    Path("turned_page.bad").write_bytes(before + struct.pack("<HHII", 274, 3, 1, 6) + after)
    Path("pages.tmp").unlink()


def make_negatives() -> None:
    deep = saved("deep.npy", random.integers(0, 65536, (3, 5), "uint16"))
    write_tiff("deep_white.tif", {**tags_of(deep), 262: [0]}, [big(65535 - deep)])
    bits = saved("bits.npy", random.integers(0, 2, (3, 11), "uint8"))
    packed = np.packbits(1 - bits, axis=1).tobytes()
    write_tiff("bits_white.tif", {**tags_of(bits), 258: [1], 262: [0]}, [packed])
    twelve = saved("twelve.npy", random.integers(0, 4096, (3, 4), "uint16"))
    packed = bytes.fromhex("".join(f"{4095 - value:03x}" for value in twelve.flat))
    write_tiff("twelve_white.tif", {**tags_of(twelve), 258: [12], 262: [0]}, [packed])
    floats = deep.astype("float32")
    write_tiff("white_floats.bad", {**tags_of(floats), 262: [0]}, [big(floats)])


def make_bands() -> None:
    four = saved("four.npy", random.standard_normal((4, 3, 5), "float32"))
    rgba: Tags = {**tags_of(four, 4), 262: [2], 338: [2]}
    write_tiff("four_planar.tif", {**rgba, 284: [2]}, [big(plane) for plane in four])
    write_tiff("four_pixels.tif", rgba, [big(np.moveaxis(four, 0, -1))])
    five = saved("five.npy", random.integers(0, 65536, (5, 3, 4), "uint16"))
    bands: Tags = {**tags_of(five, 5), 262: [2], 338: [0, 0]}
    write_tiff("five.tif", bands, [big(np.moveaxis(five, 0, -1))])
    write_tiff("preview.bad", {**tags_of(five), 254: [1], 330: [8]}, [big(five[0])])


def make_stacks() -> None:
    def write(name: str, pages: Pixels, tags: Tags) -> None:
        write_tiff(name, tags, [big(pages[0])], big(pages[1:]))

    stack = saved("stack.npy", random.integers(0, 65536, (4, 3, 5), "uint16"))
    shape: Tags = {270: b'{"shape": [2, 2, 3, 5], "truncated": true}\0'}
    write("stack_json.tif", stack, {**tags_of(stack), **shape})
    write("stack_tuple.tif", stack, {**tags_of(stack), 270: b"shape=(4,3,5)\0"})
    turned = 65535 - stored(stack, 6)
    write("stack_white_6.tif", turned, {**tags_of(turned), **shape, 262: [0], ORIENTATION: [6]})
    film = saved("film.npy", random.integers(0, 65536, (2, 3, 4, 5), "uint16"))
    rgb: Tags = {**tags_of(film, 3), 262: [2]}
    write("film_imagej.tif", np.moveaxis(film, 1, -1), {**rgb, 270: b"ImageJ=1.54f\nimages=2\n\0"})
    planar: Tags = {**rgb, 284: [2], 270: b'{"shape": [2, 3, 4, 5]}\0'}
    write_tiff("film_planar.tif", planar, [big(plane) for plane in film[0]], big(film[1]))


def make_sparse() -> None:
    sparse = random.integers(1, 256, (48, 16), "uint8")
    sparse[16:32] = 0
    saved("sparse.npy", sparse)
    parts = [big(sparse[:16]), b"", big(sparse[32:])]
    packed = [part and zlib.compress(part) for part in parts]
    tiles: Tags = {**tags_of(sparse), 322: [16], 323: [16]}
    strips: Tags = {**tags_of(sparse), 278: [16]}
    write_tiff("sparse_tiles.tif", tiles, parts)
    write_tiff("sparse_packed_tiles.tif", {**tiles, 259: [8]}, packed)
    write_tiff("sparse_strips.tif", strips, parts)
    write_tiff("few_strips.bad", strips, [parts[0], parts[2]])


make_orientations()
make_negatives()
make_bands()
make_stacks()
make_sparse()
