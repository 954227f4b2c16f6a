/* With Z the FFT of a line, both transforms are X[k] = t[k] Z[k] + conj(t[k]) Z[-k]. They differ in
 * the twiddles t, and the cosine transform first puts the even samples before the reversed odd
 * ones. Each is orthonormal, so its inverse is its transpose. */
#include "height/integrate/dct-dht.h"

#include "base/vec3.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The FFT's output follows its input in the scratch memory, with the same alignment. */
static size_t get_output_offset(const NfhTransform *transform)
{
  return ((size_t)transform->length / 16 + 1) * 16;
}

NfhComplex *nfh_transform_allocate_scratch(const NfhTransform *transform)
{
  NfhComplex *scratch = fftwf_malloc(2 * get_output_offset(transform) * sizeof(NfhComplex));
  /* FFTW aborts if an allocation of its own fails, in planning or, for lengths with a large prime
   * factor, in executing. So fail here unless several times the memory for those is available. */
  void *volatile reserve = malloc((4 << 20) + 256 * (size_t)transform->length);
  if (!reserve) {
    fftwf_free(scratch);
    scratch = nullptr;
  }
  free(reserve);
  return scratch;
}

bool nfh_transform_init(NfhTransform *transform, int length, bool wraps)
{
  *transform = (NfhTransform){length, wraps, nullptr, calloc(length, sizeof(NfhComplex))};
  NfhComplex *scratch = nfh_transform_allocate_scratch(transform);
  if (scratch && transform->twiddles) {
    fftwf_make_planner_thread_safe();
    transform->plan = fftwf_plan_dft_1d(length, (fftwf_complex *)scratch,
                                        (fftwf_complex *)scratch + get_output_offset(transform),
                                        FFTW_FORWARD, FFTW_ESTIMATE | FFTW_DESTROY_INPUT);
    for (int k = 0; k < length; k++) {
      const double angle = wraps ? NFH_TAU / 8 : -NFH_TAU * k / (4.0 * length);
      const double magnitude = sqrt((wraps || k > 0 ? 0.5 : 0.25) / length);
      transform->twiddles[k] =
          (NfhComplex){(float)(magnitude * cos(angle)), (float)(magnitude * sin(angle))};
    }
  }
  fftwf_free(scratch);
  return transform->plan != nullptr;
}

void nfh_transform_clear(NfhTransform *transform)
{
  if (transform->plan)
    fftwf_destroy_plan(transform->plan);
  free(transform->twiddles);
}

double nfh_transform_get_frequency(const NfhTransform *transform, int index)
{
  return (transform->wraps ? 1 : 0.5) * NFH_TAU * index / transform->length;
}

/* s a + conj(t) b */
static inline NfhComplex multiply_add_conjugate(NfhComplex s, NfhComplex a, NfhComplex t,
                                                NfhComplex b)
{
  return (NfhComplex){(s.real * a.real - s.imaginary * a.imaginary) +
                          (t.real * b.real + t.imaginary * b.imaginary),
                      (s.real * a.imaginary + s.imaginary * a.real) +
                          (t.real * b.imaginary - t.imaginary * b.real)};
}

static const NfhComplex *run_fft(const NfhTransform *transform, NfhComplex *scratch)
{
  NfhComplex *output = scratch + get_output_offset(transform);
  fftwf_execute_dft(transform->plan, (fftwf_complex *)scratch, (fftwf_complex *)output);
  return output;
}

static inline int get_permuted_index(int index, int length)
{
  return index % 2 ? length - 1 - index / 2 : index / 2;
}

void nfh_transform_forward(const NfhTransform *transform, NfhComplex *line, NfhComplex *scratch)
{
  const int length = transform->length;
  if (transform->wraps)
    memcpy(scratch, line, length * sizeof *line);
  else
    for (int i = 0; i < length; i++)
      scratch[get_permuted_index(i, length)] = line[i];

  const NfhComplex *z = run_fft(transform, scratch), *t = transform->twiddles;
  line[0] = multiply_add_conjugate(t[0], z[0], t[0], z[0]);
  for (int k = 1; k < length; k++)
    line[k] = multiply_add_conjugate(t[k], z[k], t[k], z[length - k]);
}

void nfh_transform_inverse(const NfhTransform *transform, NfhComplex *line, NfhComplex *scratch)
{
  const int length = transform->length;
  const NfhComplex *t = transform->twiddles;
  scratch[0] = multiply_add_conjugate(t[0], line[0], t[0], line[0]);
  for (int k = 1; k < length; k++)
    scratch[k] = multiply_add_conjugate(t[k], line[k], t[length - k], line[length - k]);

  const NfhComplex *z = run_fft(transform, scratch);
  if (transform->wraps)
    memcpy(line, z, length * sizeof *line);
  else
    for (int i = 0; i < length; i++)
      line[i] = z[get_permuted_index(i, length)];
}
