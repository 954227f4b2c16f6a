/* The private operation. The plug-in merges it into an empty scratch layer, which is `input` and
 * gives only the result's size and format. `aux` is the whole source and `aux2` the detail, each in
 * its own format, so GIMP converts no pixel and transfers none to the plug-in. */
#include "gegl/operations.h"
#include "operation/module.h"

/* Every property but the last is a double. */
typedef enum : uint8_t {
  PROPERTY_JOB_ID = 1,
  PROPERTY_TOOL_ID,
  PROPERTY_X, /* with y, the position of the result in the source */
  PROPERTY_Y,
  PROPERTY_SOURCE_ENCODING,
  PROPERTY_DETAIL_ENCODING,
  PROPERTY_TARGET_ENCODING,
  PROPERTY_REPORT_JOB_ID,
  PROPERTY_REPORT_STATUS,
  PROPERTY_REPORT_CONVENTION,
  PROPERTY_REPORT_CONFIDENCE,
  PROPERTY_REPORT_TRANSPARENCY,
  PROPERTY_SETTINGS,
} PropertyId;

static const char *const property_names[PROPERTY_SETTINGS] = {nullptr,
                                                              "job-id",
                                                              "tool-id",
                                                              "x",
                                                              "y",
                                                              "source-encoding",
                                                              "detail-encoding",
                                                              "target-encoding",
                                                              "report-job-id",
                                                              "report-status",
                                                              "report-convention",
                                                              "report-confidence",
                                                              "report-transparency"};

typedef struct {
  GeglOperationComposer3 parent;
  double values[PROPERTY_REPORT_JOB_ID];
  NfhSettings settings;
  bool are_settings_valid;
} Operation;

/* A merge returns no status and destroys its operation. So the last job's outcome stays here, and
 * any instance reports it. GIMP merges and reads properties only on its main thread. */
static double report[PROPERTY_SETTINGS];

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  Operation *self = (Operation *)object;
  if (id == PROPERTY_SETTINGS)
    self->are_settings_valid = nfh_deserialize_settings(g_value_get_string(value), &self->settings);
  else if (id < PROPERTY_REPORT_JOB_ID)
    self->values[id] = g_value_get_double(value);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  const Operation *self = (Operation *)object;
  if (id == PROPERTY_SETTINGS)
    g_value_take_string(value, nfh_serialize_settings(&self->settings));
  else
    g_value_set_double(value, id < PROPERTY_REPORT_JOB_ID ? self->values[id] : report[id]);
}

static NfhEncoding get_encoding(const Operation *self, PropertyId id)
{
  return (NfhEncoding)CLAMP(self->values[id], NFH_ENCODING_NON_LINEAR, NFH_ENCODING_PERCEPTUAL);
}

static void prepare_formats(GeglOperation *operation)
{
  const NfhEncoding encoding = get_encoding((Operation *)operation, PROPERTY_TARGET_ENCODING);
  const Babl *target = gegl_operation_get_source_format(operation, "input");
  if (!target)
    target = babl_format("RGBA float");
  gegl_operation_set_format(
      operation, "output",
      nfh_get_babl_format(nfh_get_babl_layout(target, encoding), encoding, target));
}

static GeglRectangle get_pad_extent(GeglOperation *operation, const char *pad,
                                    const GeglRectangle *roi)
{
  const GeglRectangle *box = gegl_operation_source_get_bounding_box(operation, pad);
  return box ? *box : (GeglRectangle){};
}

static GeglRectangle get_bounding_box(GeglOperation *operation)
{
  return get_pad_extent(operation, "input", nullptr);
}

/* A plan analyzes the whole source, so GEGL is to request the result once and cache it. */
static GeglRectangle get_cached_region(GeglOperation *operation, const GeglRectangle *roi)
{
  return get_bounding_box(operation);
}

static NfhStatus render_region(GeglOperation *operation, GeglBuffer *aux, GeglBuffer *aux2,
                               GeglBuffer *output, const GeglRectangle *roi, NfhAnalysis *analysis)
{
  const Operation *self = (Operation *)operation;
  const NfhTool *tool = nfh_find_operation_tool((NfhToolId)(int)self->values[PROPERTY_TOOL_ID]);
  if (!tool || !aux || !self->are_settings_valid)
    return NFH_INVALID_SETTING;

  const int x = (int)self->values[PROPERTY_X], y = (int)self->values[PROPERTY_Y];
  const GeglRectangle source_box = get_pad_extent(operation, "aux", roi);
  const GeglRectangle detail_box = get_pad_extent(operation, "aux2", roi);
  const NfhBufferImage source =
      nfh_buffer_image_make(aux, &source_box, get_encoding(self, PROPERTY_SOURCE_ENCODING));
  const NfhBufferImage detail =
      aux2 ? nfh_buffer_image_make(aux2, &detail_box, get_encoding(self, PROPERTY_DETAIL_ENCODING))
           : (NfhBufferImage){};
  const NfhBufferImage target =
      nfh_buffer_image_make(output, GEGL_RECTANGLE(-x, -y, source_box.width, source_box.height),
                            get_encoding(self, PROPERTY_TARGET_ENCODING));

  /* Any script can name this operation, and the tools do not check their target's format. */
  const NfhPixelFormat from = source.image.format, to = target.image.format;
  if (tool->id == NFH_TOOL_COPY
          ? from.sample_type != to.sample_type || from.channel_count > to.channel_count
          : tool->output_type == NFH_OUTPUT_TYPE_NORMAL_MAP && nfh_format_is_gray(to))
    return NFH_INVALID_SETTING;

  NfhJob job = nfh_job_make_default(tool, &source.image);
  job.settings = self->settings;
  job.detail = aux2 ? &detail.image : nullptr;
  job.reject_normal_map = true;
  return nfh_operation_run_job(
      &job, &target.image, (NfhRect){roi->x + x, roi->y + y, roi->width, roi->height}, analysis);
}

static gboolean process_region(GeglOperation *operation, GeglBuffer *input, GeglBuffer *aux,
                               GeglBuffer *aux2, GeglBuffer *output, const GeglRectangle *roi,
                               int level)
{
  const double job_id = ((Operation *)operation)->values[PROPERTY_JOB_ID];
  if (job_id == 0) { /* A user has chosen it in the GEGL Operation tool. */
    if (input)
      gegl_buffer_copy(input, roi, GEGL_ABYSS_NONE, output, roi);
    return TRUE;
  }
  if (report[PROPERTY_REPORT_JOB_ID] == job_id && report[PROPERTY_REPORT_STATUS] != NFH_OK)
    return TRUE;

  NfhAnalysis analysis = {};
  report[PROPERTY_REPORT_STATUS] = render_region(operation, aux, aux2, output, roi, &analysis);
  /* GEGL logs a warning when it copies tiles that were never written. */
  if (report[PROPERTY_REPORT_STATUS] != NFH_OK)
    gegl_buffer_clear(output, roi);
  report[PROPERTY_REPORT_JOB_ID] = job_id;
  report[PROPERTY_REPORT_CONVENTION] = analysis.source.convention;
  report[PROPERTY_REPORT_CONFIDENCE] = analysis.source.confidence;
  report[PROPERTY_REPORT_TRANSPARENCY] = analysis.has_transparency;
  return TRUE;
}

static void init_class(gpointer klass, gpointer data)
{
  G_OBJECT_CLASS(klass)->set_property = set_property;
  G_OBJECT_CLASS(klass)->get_property = get_property;
  for (PropertyId id = PROPERTY_JOB_ID; id < PROPERTY_SETTINGS; id++)
    g_object_class_install_property(klass, id,
                                    g_param_spec_double(property_names[id], nullptr, nullptr, 0,
                                                        G_MAXINT / 2, 0, NFH_PROPERTY_FLAGS));
  g_object_class_install_property(
      klass, PROPERTY_SETTINGS,
      g_param_spec_string("settings", nullptr, nullptr, "", NFH_PROPERTY_FLAGS));

  GeglOperationClass *operation_class = klass;
  operation_class->prepare = prepare_formats;
  operation_class->get_bounding_box = get_bounding_box;
  operation_class->get_required_for_output = get_pad_extent;
  operation_class->get_cached_region = get_cached_region;
  operation_class->threaded = FALSE;
  GEGL_OPERATION_COMPOSER3_CLASS(klass)->process = process_region;

  /* It has no category, because GIMP 3.2 refuses to run any operation that it does not list. */
  gegl_operation_class_set_keys(
      operation_class, "name", NFH_RENDER_OPERATION_NAME, "title", "nfh (internal)", "license",
      "GPL3+", "description", "For the Normal From Height plug-in only; it does nothing by itself",
      nullptr);
}

void nfh_register_render_tool()
{
  g_type_register_static_simple(GEGL_TYPE_OPERATION_COMPOSER3, "NfhRenderTool",
                                sizeof(GeglOperationComposer3Class), init_class, sizeof(Operation),
                                nullptr, 0);
}
