# The route with gensim: micromamba create -f environment.yml
# conda-forge gives Python, gensim and the libraries that gensim is built against. It lags behind for most of the
# others, so pip takes them from PyPI, as pyproject.toml lists them.
name: compoundlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - gensim>=4.4
  - numpy>=2.5
  - scipy>=1.18
  - pip
  - pip:
      - -e .[gensim]
