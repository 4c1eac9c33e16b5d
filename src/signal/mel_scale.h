/* The two mel scales in use. */
#ifndef SIGNAL_MEL_SCALE_H
#define SIGNAL_MEL_SCALE_H

/* Slaney's is linear up to 1 kHz and logarithmic above. HTK's is 2595·log10(1 + f / 700). */
typedef enum { MEL_SLANEY, MEL_HTK } mel_scale;

double mel_from_hertz(mel_scale scale, double hertz);
double mel_to_hertz(mel_scale scale, double mel);

#endif
