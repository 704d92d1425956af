import os

from langchain_community.agent_toolkits import FileManagementToolkit, JsonToolkit
from langchain_community.tools.json.tool import JsonSpec

files = FileManagementToolkit(root_dir=os.environ["FILES_ROOT"])
document = JsonToolkit(spec=JsonSpec(dict_={"shop": {"name": "Corner", "items": [1, 2]}}))
tools = [*files.get_tools(), *document.get_tools()]
