// Dynamic calls, closures and collection literals.
class Entry { String account; int amount }
def entries = (1..8000).collect { new Entry(account: "a${it % 37}", amount: it * 13 % 101) }
def totals = entries.groupBy { it.account }.collectEntries { account, group -> [account, group*.amount.sum()] }
println totals.sort { -it.value }.take(3)
println((1..20000).findAll { it % 3 == 0 }.inject(0) { sum, number -> sum + number })
