#include "test-image.h"

#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t get_byte_count(const TestImage *image)
{
  return image->view.stride * image->image.height;
}

TestImage nfh_test_image_new(NfhPixelFormat format, int width, int height)
{
  void *pixels = calloc((size_t)width * height, nfh_format_get_pixel_size(format));
  if (!pixels)
    abort();
  return nfh_memory_image_make(format, width, height, pixels);
}

void nfh_test_image_free(TestImage *image)
{
  free(image->view.pixels);
}

void nfh_test_images_free(TestImage **images)
{
  for (; *images; images++)
    nfh_test_image_free(*images);
}

static void *get_sample_pointer(const TestImage *image, int x, int y, int channel)
{
  const NfhPixelFormat format = image->image.format;
  return image->view.pixels + y * image->view.stride + x * nfh_format_get_pixel_size(format) +
         channel * nfh_sample_type_get_size(format.sample_type);
}

double nfh_test_image_get_sample(const TestImage *image, int x, int y, int channel)
{
  const void *sample = get_sample_pointer(image, x, y, channel);
  switch (image->image.format.sample_type) {
  case NFH_SAMPLE_U8:
    return *(const uint8_t *)sample / 255.0;
  case NFH_SAMPLE_U16:
    return *(const uint16_t *)sample / 65535.0;
  case NFH_SAMPLE_U32:
    return *(const uint32_t *)sample / 4294967295.0;
  case NFH_SAMPLE_HALF:
    return *(const _Float16 *)sample;
  case NFH_SAMPLE_FLOAT:
    return *(const float *)sample;
  default:
    return *(const double *)sample;
  }
}

void nfh_test_image_set_sample(TestImage *image, int x, int y, int channel, double value)
{
  void *sample = get_sample_pointer(image, x, y, channel);
  const double clamped = fmin(fmax(value, 0), 1);
  switch (image->image.format.sample_type) {
  case NFH_SAMPLE_U8:
    *(uint8_t *)sample = (uint8_t)round(clamped * 255);
    break;
  case NFH_SAMPLE_U16:
    *(uint16_t *)sample = (uint16_t)round(clamped * 65535);
    break;
  case NFH_SAMPLE_U32:
    *(uint32_t *)sample = (uint32_t)round(clamped * 4294967295.0);
    break;
  case NFH_SAMPLE_HALF:
    *(_Float16 *)sample = (_Float16)value;
    break;
  case NFH_SAMPLE_FLOAT:
    *(float *)sample = (float)value;
    break;
  default:
    *(double *)sample = value;
  }
}

double nfh_test_image_get_alpha(const TestImage *image, int x, int y)
{
  const NfhPixelFormat format = image->image.format;
  return nfh_format_has_alpha(format)
             ? nfh_test_image_get_sample(image, x, y, format.channel_count - 1)
             : 1;
}

void nfh_test_image_set_rgb24(TestImage *image, int x, int y, int code)
{
  for (int channel = 0; channel < 3; channel++)
    nfh_test_image_set_sample(image, x, y, channel, (code >> (16 - 8 * channel) & 255) / 255.0);
}

void nfh_test_image_set_gray(TestImage *image, int x, int y, double gray, double alpha)
{
  const NfhPixelFormat format = image->image.format;
  for (int channel = 0; channel < format.channel_count; channel++) {
    const bool is_alpha = nfh_format_has_alpha(format) && channel == format.channel_count - 1;
    nfh_test_image_set_sample(image, x, y, channel, is_alpha ? alpha : gray);
  }
}

TestImage nfh_test_image_new_noise(NfhPixelFormat format, int width, int height,
                                   double invalid_fraction)
{
  TestImage image = nfh_test_image_new(format, width, height);
  EACH_PIXEL (image) {
    for (int channel = 0; channel < format.channel_count; channel++)
      nfh_test_image_set_sample(&image, x, y, channel, 0.01 + 0.99 * nfh_get_random_double());
    if (nfh_get_random_double() < invalid_fraction)
      nfh_test_image_set_sample(&image, x, y, format.channel_count - 1,
                                nfh_format_has_alpha(format) ? 0 : NAN);
  }
  return image;
}

TestImage nfh_test_image_downsample(const TestImage *image, int factor)
{
  const NfhPixelFormat format = {NFH_SAMPLE_FLOAT, image->image.format.channel_count};
  const int alpha = nfh_format_has_alpha(format) ? format.channel_count - 1 : -1;
  TestImage downsampled =
      nfh_test_image_new(format, image->image.width / factor, image->image.height / factor);

  EACH_PIXEL (downsampled)
    for (int channel = 0; channel < format.channel_count; channel++) {
      double sum = 0, weight_sum = 0;
      for (int i = 0; i < factor * factor; i++) {
        const int source_x = x * factor + i % factor, source_y = y * factor + i / factor;
        const double weight = alpha < 0 || channel == alpha
                                  ? 1
                                  : nfh_test_image_get_sample(image, source_x, source_y, alpha);
        sum += weight * nfh_test_image_get_sample(image, source_x, source_y, channel);
        weight_sum += weight;
      }
      nfh_test_image_set_sample(&downsampled, x, y, channel, weight_sum > 0 ? sum / weight_sum : 0);
    }
  return downsampled;
}

bool nfh_test_images_are_equal(const TestImage *a, const TestImage *b)
{
  return get_byte_count(a) == get_byte_count(b) &&
         memcmp(a->view.pixels, b->view.pixels, get_byte_count(a)) == 0;
}

double nfh_get_max_difference(const TestImage *a, const TestImage *b)
{
  double max_difference = 0;
  EACH_PIXEL (*a)
    for (int channel = 0; channel < a->image.format.channel_count; channel++) {
      const double difference = fabs(nfh_test_image_get_sample(a, x, y, channel) -
                                     nfh_test_image_get_sample(b, x, y, channel));
      if (isnan(difference))
        return NAN;
      max_difference = fmax(max_difference, difference);
    }
  return max_difference;
}

NfhPixelFormat nfh_get_random_format()
{
  const NfhSampleType sample_type = nfh_get_random_int(0, NFH_SAMPLE_TYPE_COUNT - 1);
  return (NfhPixelFormat){sample_type, nfh_get_random_int(1, 4)};
}

static TestImage render_job(const NfhJob *job, NfhPixelFormat format, bool in_chunks)
{
  const int width = job->source->width, height = job->source->height;
  TestImage result = nfh_test_image_new(format, width, height);
  NfhPlan plan;
  if (CHECK(nfh_plan_init(&plan, job, nullptr) == NFH_OK))
    for (NfhRect area = {0}; area.y < height; area.y += area.height) {
      area.height = in_chunks ? nfh_get_random_int(1, height) : height;
      for (area.x = 0; area.x < width; area.x += area.width) {
        area.width = in_chunks ? nfh_get_random_int(1, width) : width;
        CHECK(nfh_plan_render(&plan, &result.image, area, nullptr) == NFH_OK);
      }
    }
  nfh_plan_clear(&plan);
  return result;
}

TestImage nfh_render_job(const NfhJob *job, NfhPixelFormat format)
{
  return render_job(job, format, false);
}

TestImage nfh_render_job_in_chunks(const NfhJob *job, NfhPixelFormat format)
{
  return render_job(job, format, true);
}
