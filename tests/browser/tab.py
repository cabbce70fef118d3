"""A tab that is worked as a person would, with real clicks and keys."""
import json
import sys
from pathlib import Path

from chromium import Chromium

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from label_server import wait_until  # noqa: E402


class Tab(Chromium):
    def wait_for(self, expression):
        return wait_until(lambda: self.evaluate(expression))

    def text(self, selector):
        return "".join(self.each(selector, "e.innerText"))

    def wait_for_text(self, selector, text):
        wait_until(lambda: text in self.text(selector))

    def click(self, selector, index=0, modifiers=0):
        x, y = self.wait_for(f"""(e => {{
            if (!e || e.disabled) return null;
            e.scrollIntoView({{block: 'center'}});
            const box = e.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }})(document.querySelectorAll({json.dumps(selector)})[{index}])""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1, modifiers=modifiers)

    def press(self, key, modifiers=0):
        more = {"Enter": {"text": "\r", "windowsVirtualKeyCode": 13}, "Escape": {"windowsVirtualKeyCode": 27}}
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, code=f"Digit{key}" if key.isdigit() else key,
                      modifiers=modifiers, **more.get(key, {}))

    def enter(self, text):
        self.call("Input.insertText", text=text)
        self.press("Enter")

    def names(self, selector=".card"):
        return self.each(selector, "e.title")

    def wait_until_saved(self):
        wait_until(lambda: "Saving" not in self.text("#stored"))
