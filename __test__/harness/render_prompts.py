"""Prints the prompts that DeepSeek's models read for a JSON file of Messages API requests."""

import json
import sys
from pathlib import Path

from deepseek_recipe import ConversionOptions, DeepseekV4Encoding, DeepseekV41Encoding, MessagesRequest

MODELS = {
    "deepseek-flash": ("DeepSeek-V4.1-Flash", DeepseekV41Encoding()),
    "deepseek-v4-pro": ("DeepSeek-V4-Pro", DeepseekV4Encoding()),
}


def render(body):
    model, encoding = MODELS[body["model"]]
    request = MessagesRequest({**body, "model": model}).convert(ConversionOptions())
    return encoding.render_conversation(request.conversation).prompt


json.dump([render(body) for body in json.loads(Path(sys.argv[1]).read_bytes())], sys.stdout)
