#include "raster/padding.h"

/* Columns are padded first, then rows, by the same code. A line is a column or a row. */
typedef struct {
  NfhPlaneSource field;
  const NfhPlaneSource *inside;
  bool is_vertical;
  int line_count; /* of the image */
  NfhBorder border;
} Axis;

/* A run of `length` lines outside the image. Each is h(line) * sign + h(0) * first + h(line_count -
 * 1) * last, and `line` advances by `step` from one to the next. */
typedef struct {
  int line, step, length;
  float sign, first, last;
} PaddingSegment;

typedef struct {
  int start, end;
} Span;

/* The segment at the start of `span`, which lies entirely on one side of the image. */
static PaddingSegment find_segment(const Axis *axis, Span span)
{
  const int last = axis->line_count - 1, length = span.end - span.start;
  if (axis->border == NFH_BORDER_WRAP) {
    const int line = nfh_floor_mod(span.start, axis->line_count);
    return (PaddingSegment){line, 1, nfh_min(length, axis->line_count - line), 1, 0, 0};
  }
  if (axis->border == NFH_BORDER_CLAMP || last == 0)
    return (PaddingSegment){nfh_clamp(span.start, 0, last), 0, length, 1, 0, 0};

  /* Two reflections translate the image by 2 last and offset it by 2 (h(last) - h(0)). */
  const int periods = nfh_floor_div(span.start, 2 * last);
  const int phase = span.start - periods * 2 * last, mirrored = 2 * last - phase;
  const float end_weight = 2.0f * periods;
  return phase <= last ? (PaddingSegment){phase, 1,           nfh_min(length, last + 1 - phase),
                                          1,     -end_weight, end_weight}
                       : (PaddingSegment){mirrored, -1,          nfh_min(length, mirrored),
                                          -1,       -end_weight, end_weight + 2};
}

static Span get_line_span(const Axis *axis, NfhRect rect)
{
  return axis->is_vertical ? (Span){rect.y, rect.y + rect.height}
                           : (Span){rect.x, rect.x + rect.width};
}

static NfhRect replace_line_span(const Axis *axis, NfhRect rect, Span span)
{
  const int line_count = span.end - span.start;
  return axis->is_vertical ? (NfhRect){rect.x, span.start, rect.width, line_count}
                           : (NfhRect){span.start, rect.y, line_count, rect.height};
}

static Span extend_span(Span span, int line)
{
  return (Span){nfh_min(span.start, line), nfh_max(span.end, line + 1)};
}

/* Sets a row from every `step`th value of `lines` and every `end_step`th value of the two end
 * lines. Constant steps let the compiler vectorize.
 *
 * An end line with zero weight may be absent or invalid, so it is not read. With both, their
 * difference is taken first, which keeps a constant line exactly constant. */
static inline void fill_segment_row(PaddingSegment segment, const float *lines, ptrdiff_t step,
                                    const float *first, const float *last, ptrdiff_t end_step,
                                    float *restrict row, int width)
{
  const float *end = segment.first != 0 ? first : last;
  const float weight = segment.first + segment.last;
  if (segment.first != 0 && segment.last != 0)
    for (int x = 0; x < width; x++)
      row[x] = lines[x * step] * segment.sign + first[x * end_step] * weight +
               (last[x * end_step] - first[x * end_step]) * segment.last;
  else if (weight != 0)
    for (int x = 0; x < width; x++)
      row[x] = lines[x * step] * segment.sign + end[x * end_step] * weight;
  else
    for (int x = 0; x < width; x++)
      row[x] = lines[x * step];
}

/* The inputs of a segment. They can lie far apart, so each is read separately. */
enum {
  LINES,
  FIRST,
  LAST,
  INPUT_COUNT
};

static void fill_segment(const Axis *axis, PaddingSegment segment,
                         const NfhPlane inputs[INPUT_COUNT], const NfhPlane *destination)
{
  const NfhRect rect = destination->rect;
  for (int y = 0; y < rect.height; y++) {
    float *row = destination->values + y * destination->stride;
    if (axis->is_vertical) {
      fill_segment_row(
          segment, nfh_plane_get_pointer(&inputs[LINES], rect.x, segment.line + y * segment.step),
          1, inputs[FIRST].values, inputs[LAST].values, 1, row, rect.width);
      continue;
    }
    const float *lines = nfh_plane_get_pointer(&inputs[LINES], segment.line, rect.y + y);
    const float *first = inputs[FIRST].values + y * inputs[FIRST].stride;
    const float *last = inputs[LAST].values + y * inputs[LAST].stride;
    if (segment.step > 0)
      fill_segment_row(segment, lines, 1, first, last, 0, row, rect.width);
    else if (segment.step < 0)
      fill_segment_row(segment, lines, -1, first, last, 0, row, rect.width);
    else
      fill_segment_row(segment, lines, 0, first, last, 0, row, rect.width);
  }
}

/* Fills the lines `outside` of a plane whose lines `filled` are already set. */
static bool pad_span(const Axis *axis, const NfhPlane *plane, Span filled, Span outside)
{
  if (outside.start >= outside.end)
    return true;

  Span needed[INPUT_COUNT] = {[LINES] = {axis->line_count, 0}};
  for (Span remaining = outside; remaining.start < remaining.end;) {
    const PaddingSegment segment = find_segment(axis, remaining);
    needed[LINES] = extend_span(extend_span(needed[LINES], segment.line),
                                segment.line + (segment.length - 1) * segment.step);
    if (segment.first != 0)
      needed[FIRST] = (Span){0, 1};
    if (segment.last != 0)
      needed[LAST] = (Span){axis->line_count - 1, axis->line_count};
    remaining.start += segment.length;
  }

  NfhPlane inputs[INPUT_COUNT], fetched[INPUT_COUNT] = {};
  bool ok = true;
  for (int i = 0; ok && i < INPUT_COUNT; i++) {
    const NfhRect rect = replace_line_span(axis, plane->rect, needed[i]);
    if (i != LINES && nfh_rect_is_empty(rect)) {
      inputs[i] = inputs[LINES];
    } else if (needed[i].start >= filled.start && needed[i].end <= filled.end) {
      inputs[i] = nfh_plane_crop(plane, rect);
    } else {
      ok = nfh_plane_source_read(axis->inside, rect, &fetched[i]);
      inputs[i] = fetched[i];
    }
  }
  for (Span remaining = outside; ok && remaining.start < remaining.end;) {
    const PaddingSegment segment = find_segment(axis, remaining);
    const Span lines = {remaining.start, remaining.start + segment.length};
    const NfhPlane destination = nfh_plane_crop(plane, replace_line_span(axis, plane->rect, lines));
    fill_segment(axis, segment, inputs, &destination);
    remaining.start = lines.end;
  }
  for (int i = 0; i < INPUT_COUNT; i++)
    nfh_plane_free(&fetched[i]);
  return ok;
}

static bool fill_axis(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const Axis *axis = (const Axis *)field;
  const Span requested = get_line_span(axis, destination->rect);
  const Span filled = {nfh_max(requested.start, 0), nfh_min(requested.end, axis->line_count)};

  if (filled.start < filled.end) {
    const NfhPlane inside =
        nfh_plane_crop(destination, replace_line_span(axis, destination->rect, filled));
    if (!axis->inside->fill(axis->inside, &inside))
      return false;
  }
  return pad_span(axis, destination, filled, (Span){requested.start, nfh_min(requested.end, 0)}) &&
         pad_span(axis, destination, filled,
                  (Span){nfh_max(requested.start, axis->line_count), requested.end});
}

static bool fill_padded(const NfhPlaneSource *field, const NfhPlane *destination)
{
  const NfhPaddedSource *padded = (const NfhPaddedSource *)field;
  const Axis columns = {{fill_axis}, padded->inside, false, padded->width, padded->border_x};
  const Axis rows = {{fill_axis}, &columns.field, true, padded->height, padded->border_y};
  return fill_axis(&rows.field, destination);
}

NfhPaddedSource nfh_padded_source_make(const NfhPlaneSource *inside, int width, int height,
                                       NfhEdgeMode edges)
{
  const NfhBorder open_border = edges == NFH_EDGES_CLAMP ? NFH_BORDER_CLAMP : NFH_BORDER_EXTEND;
  return (NfhPaddedSource){.field = {fill_padded},
                           .inside = inside,
                           .width = width,
                           .height = height,
                           .border_x = nfh_edges_wrap_x(edges) ? NFH_BORDER_WRAP : open_border,
                           .border_y = nfh_edges_wrap_y(edges) ? NFH_BORDER_WRAP : open_border};
}
