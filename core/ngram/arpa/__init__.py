"""The ARPA text format of back-off models, as KenLM, SRILM, Kaldi and Sphinx read and write it."""
