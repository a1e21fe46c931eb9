"""An outside bot that farms, recruits one unit and besieges the nearest village.

    holdfast experiment --bot carol='python3 conqueror.py militia' --for 18d
"""
import functools
import json
import sys

UNIT = sys.argv[1] if len(sys.argv) > 1 else "militia"
BUILDINGS = ["woodcutter", "cottages", "cottages", "woodcutter", "cottages", "cottages",
             "cottages", "cottages", "market"]
HOUR = 3_600_000


def ask(**line):
    print(json.dumps(line), flush=True)
    return json.loads(sys.stdin.readline())


def get(path):
    return ask(get=path).get("value")


fixed = functools.cache(get)  # for what never changes


def each(collection, key):
    return {path.split("/")[1]: value for path, value in get(f"{collection}/*/{key}").items()}


@functools.cache
def distances(start):
    steps, queue = {start: 0}, [start]
    for province in queue:
        for neighbour in fixed("provinces")[province]["links"]:
            if neighbour not in steps:
                steps[neighbour] = steps[province] + 1
                queue.append(neighbour)
    return steps


def nearest(village, places):
    """The distances and names of `places`, whose provinces are given by name, nearest first."""
    steps = distances(village["province"])
    return sorted((steps.get(province, 99), name) for name, province in places.items())


def might(troops):
    def of_one(unit):
        it = fixed("rules")["units"][unit]["castle"]
        return (it["hp"] / (1 - it["armour"]) * it["attack"] / it["seconds"]) ** 0.5
    return sum(men * of_one(unit) for unit, men in troops.items())


def keep_house(name, village, me):
    """Builds what pays, and trains as many as the gold, the bread and the next hours allow."""
    unit, busy = fixed("rules")["units"][UNIT], {job["queue"] for job in village["jobs"]}
    bread = village["rates"].get("bread", 0) + village["stores"].get("bread", 0) // 3
    if "building" not in busy:
        wanted = ["farm"] * 6 if bread < 60 else []
        wanted += BUILDINGS[:3] + unit["recruit"].get("needs", []) + BUILDINGS[3:]
        for place, building in enumerate(wanted):
            if village["buildings"].get(building, 0) < wanted[:place + 1].count(building):
                reply = ask(command="build", village=name, building=building)
                if reply["ok"] or reply["code"] == "cannot_afford":
                    break
    if village["offers"]["trade"] and bread < 60:
        ask(command="trade", village=name, buy={"bread": 200})
    coming = {kind: village["troops"].get(kind, 0) + village["training"].get(kind, 0)
              for kind in ("captain", "scout")}
    if coming["captain"] < 2 and might(village["troops"]) > might({"militia": 25}):
        ask(command="recruit", village=name, troops={"captain": 1})
    if coming["scout"] < 1:
        ask(command="recruit", village=name, troops={"scout": 1})
    gold = get(f"lords/{me['name']}/gold") - 150 + 2 * min(0, me["rates"].get("gold", 0))
    one = ask(preview={"command": "recruit", "village": name, "troops": {UNIT: 1}})
    if one["ok"] and bread > 0 and one["done"] < me["now"] + 2 * HOUR:
        men = min(gold // max(1, one["cost"].get("gold", 0)), bread, 60)
        while men > 0 and not ask(command="recruit", village=name, troops={UNIT: men})["ok"]:
            men //= 2


class General:
    """Attacks when the scouts say that it will win, and learns from each defeat to want more."""

    def __init__(self):
        self.margin, self.last_battle = 1.3, 0

    def learn(self, me):
        for number in sorted(n for n in me["reports"] if n > self.last_battle):
            battle, self.last_battle = get(f"battles/{number}"), number
            if battle and battle["occasion"] == "siege" and battle["attacker"]["lord"] == me["name"]:
                won = battle["winner"] == "attacker"
                self.margin = max(1.1, self.margin * (0.95 if won else 1.3))

    def command(self, name, village, me, own, foes, sites, taken):
        host = {unit: men for unit, men in village["troops"].items() if unit != "scout"}
        if village["threats"] or "captain" not in host:
            return
        targets = [it for it in nearest(village, foes) if it[1] not in taken][:3]
        for _, target in targets:
            report = get(f"villages/{target}/scouted")
            if not report or me["now"] - report["time"] > 24 * HOUR:
                if ask(command="scout", target=target, **{"from": name})["ok"]:
                    taken.add(target)
            elif might(host) >= self.margin * (might(report["troops"]) + might({"militia": 10})):
                order = {"from": name, "target": target, "troops": host, "goal": "capture"}
                if ask(command="siege", **order)["ok"]:
                    return taken.add(target)
        # Too weak alone: join the strongest garrison nearby, or else farm a den or a camp.
        homes = {other: it["province"] for other, it in own.items()}
        near = [other for steps, other in nearest(village, homes) if steps <= 4]
        front = max(near, key=lambda other: might(own[other]["troops"]))
        if front != name and might(host) > might({"militia": 40}):
            return ask(command="march", to=front, troops=host, **{"from": name})
        for steps, site in nearest(village, sites)[:3]:
            garrison = fixed("rules")["sites"][get(f"sites/{site}/kind")].get("garrison", {})
            most = might({unit: bounds[-1] for unit, bounds in garrison.items()})
            if steps <= 1 and site not in taken and 0 < 3 * most < might(host):
                ask(command="raid", target=site, troops=host, **{"from": name})
                return taken.add(site)


def play(turn, general):
    me, own = dict(turn["me"], name=turn["lord"], now=turn["time"]), turn["villages"]
    if not own:
        return ask(command="resettle")
    general.learn(me)
    is_open = functools.cache(lambda lord: not get(f"lords/{lord}/protected_until"))
    foes = {name: fixed(f"villages/{name}/province") for name, lord in each("villages", "lord").items()
            if name not in own and is_open(lord)}
    sites = each("sites", "province")
    taken = {army["target"] for army in turn["armies"].values() if army["lord"] == me["name"]}
    for name, village in sorted(own.items(), key=lambda it: -might(it[1]["troops"])):
        general.command(name, village, me, own, foes, sites, taken)
        keep_house(name, village, me)


general = General()
while line := sys.stdin.readline():
    message = json.loads(line)
    if message["type"] == "turn":
        play(message, general)
    print('{"done":true}', flush=True)
