/* All tools. Each keeps the source's alpha.
 *
 * Those that read a normal map reject other images with NFH_NOT_A_NORMAL_MAP, set analysis.source,
 * and resolve `source-packing`, `source-alpha` and `source-convention`. The last stays auto if it
 * is undetermined. */
#pragma once

#include "tools/normal-from-height.h"

/* Normalizes, scales, flips and repacks a normal map. */
extern const NfhTool nfh_tool_adjust;

/* Blends job.detail onto a normal map. The result has the source's convention and packing. Resolves
 * `detail-type`, `detail-convention` and `edges`, which applies to the detail. */
extern const NfhTool nfh_tool_combine;

/* Integrates a normal map to a height in 0..1, and sets analysis.strength. `prepare` does the work
 * and keeps four bytes per pixel. Requires the build option `fft`. */
extern const NfhTool nfh_tool_height_from_normal;

/* The analysis replaces plan.job.tool by one of the next two tools: by the second if the source is
 * certainly a normal map. */
extern const NfhTool nfh_tool_occlusion;

/* Ambient occlusion, cavity or curvature of the main tool's heights. Obeys job.reject_normal_map.
 */
extern const NfhTool nfh_tool_occlusion_from_height;

/* The same of a normal map's recovered height, at its true relief, which is analysis.strength.
 * Requires the build option `fft`. */
extern const NfhTool nfh_tool_occlusion_from_normal;

/* `roughness` + `roughness-cavity` × cavity + `roughness-detail` × the source's fine detail.
 *
 * If job.detail is set, the source is the output of nfh_tool_processed_height, `strength` is its
 * height range in pixels, and job.detail is the unprocessed source, of the same size. */
extern const NfhTool nfh_tool_roughness;

/* The same of a normal map's recovered height. Requires the build option `fft`. */
extern const NfhTool nfh_tool_roughness_from_normal;

/* Photometric stereo from job.shots. 8-bit and 16-bit samples are sRGB, and the others linear. */
extern const NfhTool nfh_tool_normal_from_photos;

/* `prepare` sets analysis.has_transparency from every pixel. The output is all zero. */
extern const NfhTool nfh_tool_detect_transparency;

/* The direction of a shot's light, from 0 to 360 degrees counterclockwise from the right. */
double nfh_get_light_azimuth(const NfhSettings *settings, int shot_index, int shot_count);

/* Whether height from normal accepts an image of this size. */
static inline bool nfh_can_integrate(int width, int height)
{
  return nfh_max(width, height) <= 65536 && (int64_t)width * height <= (int64_t)16384 * 16384;
}
