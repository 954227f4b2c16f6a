"""The operation and the procedures, beside GIMP's own filters and a plain copy."""

import functools
import json
import os
import subprocess

import numpy as np
from gi.repository import Gimp

from process_monitor import measure_peak_megabytes
from support import (OPERATION, SOURCE_ROOT, add_layer, append_filter, compute_normals,
                     create_blank_layer, create_layer, make_pixels, run_tool)
from timing import (LARGE, format_ratio, format_size, format_time, make_terrain,
                    make_terrain_pixels, make_timer_on_copy, measure_actions, measure_medians,
                    print_row, print_table)

FORMATS = [
    ("RGB 8-bit", 3, "u8"), ("RGBA 8-bit", 4, "u8"), ("RGB 16-bit", 3, "u16"),
    ("RGBA 16-bit", 4, "u16"), ("RGBA half", 4, "half"), ("RGBA float", 4, "float"),
    ("Gray 8-bit", 1, "u8"), ("Gray 16-bit", 1, "u16"),
]
BANDS = {"detail-fine": 0.5, "detail-medium": 2, "detail-large": 0.5}
WEIGHTS = {"source": "weights", "weight-red": 2, "weight-green": -1.5, "weight-blue": 0.5}
FEATURES = {
    "plain": {},
    "weights": WEIGHTS,
    "smooth 2": {"smooth": 2},
    "smooth 32": {"smooth": 32},
    "smooth 256": {"smooth": 256},
    "three bands": BANDS,
    "deband": {"deband": True},
    "denoise": {"denoise": 0.5},
    "bevel 32": {"bevel": 32},
    "bevel 32 from height": {"bevel": 32, "bevel-outline": "height"},
    "everything": {"smooth": 2, "deband": True, "bevel": 32, **BANDS},
}


@functools.cache
def make_texture(size):
    """RGB from 0 to 1 that resembles a photo of bricks: many colors, grain and sharp edges."""
    heights = make_terrain(*size)
    y, x = np.ogrid[:size[1], :size[0]]
    is_mortar = (y % 128 < 12) | ((x + y // 128 % 2 * 128) % 256 < 12)
    base = np.where(is_mortar[..., None], np.float32([0.6, 0.6, 0.55]),
                    np.float32([0.5, 0.25, 0.2]))
    stains = np.dstack([heights, heights[::-1], heights[:, ::-1]]) - 0.5
    grain = np.random.default_rng(2).standard_normal(stains.shape, np.float32)
    return np.clip(base + 0.3 * stains + 0.03 * grain[..., :1] + 0.01 * grain, 0, 1)


def make_photo(size, channel_count=3):
    planes = [make_texture(size)] + [np.ones(size[::-1], np.float32)] * (channel_count - 3)
    return make_pixels(np.dstack(planes))


def make_merge_action(operation, **properties):
    return lambda layer: append_filter(layer, operation, merge=True, **properties)


def make_procedure_action(name=None, **arguments):
    if name:
        arguments["procedure"] = "plug-in-" + name
    return lambda layer: run_tool(layer, **arguments)


def run_builtin_filter(layer):
    if layer.is_gray():
        layer.get_image().convert_rgb()
    append_filter(layer, "gegl:normal-map", merge=True)


def make_chain_action(sigma):
    def run_chain(layer):
        append_filter(layer, "gegl:gaussian-blur", merge=True, std_dev_x=sigma, std_dev_y=sigma)
        run_builtin_filter(layer)
    return run_chain


COPY = make_merge_action("bench:copy")


def delete_images():
    for image in Gimp.get_images():
        image.delete()


def run_without_operation(*arguments):
    """Returns the output of main() in a second GIMP."""
    return subprocess.run(
        [SOURCE_ROOT / "tests/gimp/run-in-gimp", os.environ["NFH_BUILD"], __file__, *arguments],
        env={**os.environ, "NFH_WITHOUT_OPERATION": "1"}, check=True, capture_output=True,
        text=True).stdout


def print_formats(*names):
    print_table("Every format at 4096²", "Layer", "Built-in", "Copy", "Operation",
                "Procedure", "Built-in ÷ operation", "Built-in ÷ procedure", "Operation ÷ copy",
                "Procedure ÷ copy")
    sources = [(name, functools.partial(make_terrain_pixels, LARGE, channel_count, sample))
               for name, channel_count, sample in FORMATS]
    sources += [("RGB 8-bit photo", lambda: make_photo(LARGE)),
                ("RGBA 8-bit photo", lambda: make_photo(LARGE, 4))]
    for name, make_source in sources:
        if names and name not in names:
            continue
        pixels = make_source()
        curve = "LINEAR" if pixels.dtype.kind == "f" else "NON_LINEAR"
        merge = make_merge_action(OPERATION, encoding=curve.lower().replace("_", "-"))
        builtin, copy, operation, procedure = measure_actions(
            create_layer(pixels, curve), run_builtin_filter, COPY, merge, make_procedure_action())
        if pixels.shape[2] == 1:
            operation = None  # It leaves a gray layer gray.
        print_row(name, format_time(builtin), format_time(copy), format_time(
            operation), format_time(procedure), format_ratio(builtin, operation), format_ratio(
                builtin, procedure), format_ratio(operation, copy), format_ratio(procedure, copy))
        delete_images()


def print_outputs():
    print_table("Every output on gray 16-bit with alpha at 4096²", "Arguments", "Procedure",
                "÷ replace")
    variants = [{"output": output} for output in ["replace", "new-layer", "new-image", "filter"]]
    variants += [{"auto-strength": True}, {"sample-merged": True}]

    def run_variant(layer, arguments):
        result_image = run_tool(layer, **arguments).get_image()
        if result_image != layer.get_image():
            result_image.delete()

    times = measure_actions(create_layer(make_terrain_pixels(LARGE, 2, "u16")), *(
        functools.partial(run_variant, arguments=variant) for variant in variants))
    for variant, time in zip(variants, times):
        print_row(*(f"{name} {value}" for name, value in variant.items()), format_time(time),
                  format_ratio(time, times[0]))
    delete_images()


def print_selections():
    print_table("A square selection in an RGB 8-bit photo", "Layer", "Selection", "Built-in",
                "Procedure", "Procedure ÷ no selection")
    for size in [(1024, 1024), LARGE]:
        layer = create_layer(make_photo(size))
        whole_time = None
        for side in [None, size[0] // 2, 64]:
            if side:
                layer.get_image().select_rectangle(Gimp.ChannelOps.REPLACE, 300, 300, side, side)
            builtin, procedure = measure_actions(layer, run_builtin_filter, make_procedure_action())
            whole_time = whole_time or procedure
            print_row(format_size(size), f"{side}²" if side else "none", format_time(builtin),
                      format_time(procedure), format_ratio(procedure, whole_time))
        delete_images()


def generate_feature_layers(sizes):
    for size in sizes:
        for name, settings in FEATURES.items():
            is_photo = name in ("plain", "weights", "denoise")
            yield size, name, settings, create_layer(
                make_photo(tuple(size), 4) if is_photo
                else make_terrain_pixels(size, 4, has_islands=name in ("bevel 32", "everything")))
            delete_images()


def print_streaming_times(sizes):
    """Runs in a second GIMP, which lacks the operation."""
    print(json.dumps([measure_actions(layer, make_procedure_action(**settings))[0]
                      for _, _, settings, layer in generate_feature_layers(json.loads(sizes))]))


def print_features(sizes=(LARGE,)):
    streaming_times = json.loads(run_without_operation("streaming_times", json.dumps(sizes)))
    print_table("Every feature, on RGBA 8-bit", "Size", "Feature", "GIMP's filters", "Copy",
                "Operation", "Procedure", "Procedure, streaming", "GIMP's filters ÷ operation",
                "GIMP's filters ÷ procedure")
    for (size, name, settings, layer), streaming in zip(generate_feature_layers(sizes),
                                                        streaming_times):
        baseline = (run_builtin_filter if name in ("plain", "weights")
                    else make_chain_action(settings.get("smooth", 2)))
        times = measure_actions(layer, baseline, COPY, make_merge_action(OPERATION, **settings),
                                make_procedure_action(**settings))
        print_row(format_size(size), name, *map(format_time, times), format_time(streaming),
                  format_ratio(times[0], times[2]), format_ratio(times[0], times[3]))


def print_scaling():
    print_table("Ten times the pixels, on RGBA 8-bit", "Feature", "Operation, 1295²",
                "Operation, 4096²", "Ratio", "Procedure, 1295²", "Procedure, 4096²", "Ratio")
    times = {name: [] for name in FEATURES}
    for _, name, settings, layer in generate_feature_layers([(1295, 1295), LARGE]):
        times[name].append(measure_actions(layer, make_merge_action(OPERATION, **settings),
                                           make_procedure_action(**settings)))
    for name, (small_times, large_times) in times.items():
        print_row(name, *(cell for small, large in zip(small_times, large_times) for cell in (
            format_time(small), format_time(large), format_ratio(large, small))))


def create_shots(size, normals):
    """Four layers of the texture, lit at 40 degrees from the right, top, left and bottom."""
    shots = []
    for azimuth in np.radians([270, 180, 90, 0]):
        light = np.float32([0.77 * np.cos(azimuth), 0.77 * np.sin(azimuth), 0.64])
        shading = np.clip((normals / np.float32(127.5) - 1) @ light, 0, 1) ** 0.45
        pixels = make_pixels(make_texture(size) * shading[..., None])
        shots.append(add_layer(shots[0].get_image(), pixels) if shots else create_layer(pixels))
    return shots[0]


def make_photos_action(**arguments):
    return lambda layer: run_tool(*layer.get_image().get_layers(), **arguments,
                                  procedure="plug-in-normal-from-photos").get_image().delete()


def print_tools(sizes=((1295, 1295), LARGE)):
    print_table("The other tools, on RGB 8-bit", "Size", "Tool", "Built-in normal map", "Procedure",
                "Procedure ÷ built-in")
    for size in sizes:
        heights = create_layer(make_terrain_pixels(size))
        normal_pixels = make_pixels(compute_normals(make_terrain_pixels(size, 1, "u16"), 30,
                                                    "wrap"))
        normals = create_layer(normal_pixels)
        shots = create_shots(size, normal_pixels)
        occlusion = functools.partial(make_procedure_action, "occlusion-from-height", radius=32)
        for name, layer, action in [
            ("adjust", normals,
             make_procedure_action("normal-map-adjust", convention="directx", slope_scale=2)),
            ("combine", normals, make_procedure_action("normal-map-combine", detail=normals)),
            ("height from normal", normals, make_procedure_action("height-from-normal")),
            ("occlusion 32", heights, occlusion()),
            ("cavity 32", heights, occlusion(map="cavity")),
            ("curvature 32", heights, occlusion(map="curvature")),
            ("four photos", shots, make_photos_action()),
            ("four photos, align", shots, make_photos_action(align=True)),
        ]:
            builtin, procedure = measure_medians(make_timer_on_copy(heights, run_builtin_filter),
                                                 make_timer_on_copy(layer, action))
            print_row(format_size(size), name, format_time(builtin), format_time(procedure),
                      format_ratio(procedure, builtin))
        delete_images()


def print_streaming_memory():
    """Runs in a second GIMP, which lacks the operation."""
    print_table("The plug-in's peak memory while it streams 16384² RGBA 8-bit", "Feature", "MB")
    for name in ["plain", "smooth 256", "everything"]:
        layer = create_blank_layer(16384, 16384)
        layer.fill(Gimp.FillType.WHITE)
        print_row(name, round(measure_peak_megabytes(lambda: run_tool(layer, **FEATURES[name]))))
        delete_images()


def print_memory():
    print(run_without_operation("streaming_memory"), end="")


SECTIONS = {"formats": print_formats, "outputs": print_outputs, "selections": print_selections,
            "features": print_features, "scaling": print_scaling, "tools": print_tools,
            "memory": print_memory}


def main(name, *arguments):
    """Prints one table, such as `formats "Gray 16-bit"` or `tools [[4096,4096]]`."""
    if name in ("tools", "features") and arguments:
        arguments = [[tuple(size) for size in json.loads(arguments[0])]]
    globals()["print_" + name](*arguments)
