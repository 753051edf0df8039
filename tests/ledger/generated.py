"""Random studies that keep their own account of what each constraint depends on, without using the product."""


class Generated:
    """Every number in the study is a dial. A constraint is affected by exactly the dials that it can reach."""

    def __init__(self, draw, folder):
        self.draw, self.folder = draw, folder
        names = [f"p{n}" for n in range(6)] + ["x", "y"]
        # What each name reads. Whatever ends in a colon is a dial.
        self.reads = {name: [f"{name}:", f"{name} tolerance:"] for name in names}
        # No tolerance can be proved through a black box.
        self.reads |= {"y": ["y:"], "p0": ["p0:"]}
        self.terms = {"curve(x)": ["x", "table:"], "metal.mass": ["metal:", "mass:"], "metal.cost": ["metal:", "cost:"]}
        self.terms["out"] = ["y", "p0", "template:", "program:", "option:"]
        self.reads |= self.terms
        self.formulas = {}
        for name in (f"d{n}" for n in range(6)):
            self.formulas[name] = draw.sample([read for read in self.reads if read != "out"], 2)
            self.reads[name] = [*self.formulas[name], f"{name}:"]
        usable = list(self.reads)
        self.assertions, self.after = {}, {}
        for name in (f"c{n}" for n in range(8)):
            self.after[name] = draw.sample(list(self.assertions), min(len(self.assertions), draw.choice([0, 0, 1])))
            self.assertions[name] = ["out"] if name == "c6" else draw.sample([n for n in usable if n != "out"], 2)
            self.reads[name] = [*self.assertions[name], f"{name}:"]
        self.only_hot = set(draw.sample(list(self.assertions), 2))
        self.in_library = set(draw.sample([*names[:6], *self.formulas, *self.assertions], 7))
        reachable = {dial for reads in self.reads.values() for dial in reads if dial.endswith(":")}
        self.dials = dict.fromkeys(sorted(reachable | {"hot:", "other row:", "range:", "timeout:", "nothing:"}), 1)

    def reached_by(self, constraint):
        found, waiting = set(), [constraint]
        while waiting:
            found.add(name := waiting.pop())
            waiting += self.reads.get(name, [])
        if "p1" in found:  # The case `hot` replaces p1.
            found.add("hot:")
            found -= {"p1:"} if constraint in self.only_hot else set()
        return found.union(*map(self.reached_by, self.after[constraint]))

    def turn(self):
        """Change one to three dials, and name the constraints that this affects."""
        turned = self.draw.sample(list(self.dials), self.draw.choice([1, 1, 1, 2, 3]))
        for dial in turned:
            self.dials[dial] += 1
        return {name for name in self.assertions if not self.reached_by(name).isdisjoint(turned)}

    @property
    def design(self):
        return {"x": self.dials["x:"], "y": self.dials["y:"], "metal": self.dials["metal:"] - 1}

    def write(self):
        """Each time in another order and layout, with other comments and other spellings of the same numbers."""
        dial, files = self.dials, {False: {}, True: {}}

        def add(section, name, text):
            files[name in self.in_library].setdefault(section, []).append(f"  {name}: {text}{self.comment()}")

        def spread(name):
            return f", tolerance: {dial[f'{name} tolerance:'] / 1000}" if dial.get(f"{name} tolerance:", 1) > 1 else ""

        for name in (f"p{n}" for n in range(6)):
            add("parameters", name, f"{{value: {self.spell(dial[f'{name}:'])}{spread(name)}}}")
        for name in "xy":
            add("variables", name, f"{{range: [0, {500 + dial['range:']}]{spread(name)}}}")
        add("variables", "metal", "{catalogue: metals}")
        for name, reads in self.formulas.items():
            add("derived", name, self.sum([*reads, self.spell(dial[f"{name}:"])]))
        for name, reads in self.assertions.items():
            cases = ", cases: [hot]" if name in self.only_hot else ""
            test = f"{self.sum(reads)} <= {self.spell(10**6 + dial[f'{name}:'])}"
            add("constraints", name, f"{{assert: '{test}', after: [{', '.join(self.after[name])}]{cases}}}")
        add("cases", "hot", f"{{values: {{p1: {self.spell(100 + dial['hot:'])}}}}}")
        add("tables", "curve", f"{{points: [[0, 1], [1000, {self.spell(dial['table:'])}]]}}")
        rows = [f"m{n}: {{mass: {dial['other row:']}, cost: {dial['other row:']}}}" for n in range(12)]
        rows[dial["metal:"] - 1] = f"m{dial['metal:'] - 1}: {{mass: {dial['mass:']}, cost: {dial['cost:']}}}"
        add("catalogues", "metals", f"{{units: {{mass: 1, cost: 1}}, items: {{{', '.join(rows)}}}}}")
        tool = f"command: [./tool.cmd], template: in.txt, timeout: {dial['timeout:']}"
        tool += f", options: {{result: out{dial['option:']}.json}}"
        add("simulators", "tool", f"{{{tool}, inputs: {{y: 1, p0: 1}}, outputs: {{out: 1}}}}")
        for library, sections in files.items():
            lines = ["format: 1", *([] if library else ["include: [library.yaml]"])]
            for section, entries in self.draw.sample(list(sections.items()), len(sections)):
                lines += [f"{section}:{self.comment()}", *self.draw.sample(entries, len(entries))]
            self.save("library.yaml" if library else "study.yaml", lines)
        self.save("in.txt", ["template", str(dial["template:"])])
        self.save("tool.cmd", ["never run", str(dial["program:"])])
        (self.folder / "tool.cmd").chmod(0o755)
        return self.folder / "study.yaml"

    def save(self, name, lines):
        (self.folder / name).write_bytes(self.draw.choice(["\n", "\r\n"]).join([*lines, ""]).encode())

    def spell(self, number):
        return self.draw.choice([f"{number}", f"{number}.0", f"{number}0e-1"])

    def sum(self, terms):
        return self.draw.choice(["+", " + ", "  +  "]).join(terms)

    def comment(self):
        return self.draw.choice(["", "", f"  # note {self.draw.random()}", "\n"])
