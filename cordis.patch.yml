- insert:
    - id: lazy-tools
      name: '@deepseek-ai/dsh-lazy-tools'
