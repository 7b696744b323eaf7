name: Set up
description: Installs Node, Python, DSH's sandbox and the development dependencies on Ubuntu
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: '24'
        cache: npm
    - uses: actions/setup-python@v6
      with:
        python-version: '3.12'
    # The runner's own Chrome serves the browser tests.
    - name: Install bubblewrap, and let it make user namespaces
      shell: bash
      run: |
        sudo apt-get update -qq
        sudo apt-get install -y -qq bubblewrap
        sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    # Without its install script, the `node` package does not take the place of the Node chosen above.
    - shell: bash
      run: npm ci --ignore-scripts
