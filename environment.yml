# conda env create -f environment.yml && conda activate xcs-core
name: xcs-core
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - beautifulsoup4>=4.12
  - click>=8.1
  - cloudpickle>=3.0,<3.2
  - comm>=0.1.3
  - filelock>=4.1
  - ipykernel>=6.29
  - ipython>=8.20
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyter_client>=8.0
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - matplotlib-base>=3.9
  - mistune>=3.0
  - nbclient>=0.10
  - nbconvert-core>=7.16.5
  - nbformat>=5.9
  - numba>=0.61,<0.69
  - numpy>=2.0
  - pandas>=2.2
  - papermill>=2.6
  - scipy>=1.13
  - tabulate>=0.9
  - tqdm>=4.66
  # For sweeps on a cluster
  - distributed>=2024.8
  # For other environments, and the notebooks that use them
  - gymnasium>=1.0
  # For the tests
  - hypothesis>=6.100
  - nbval>=0.11
  - pytest>=8
  - pytest-xdist>=3.5
  - pip
  - pip:
      - --editable .
