const depth = (n) => (n ? depth(n - 1) + 1 : 0);
const [a, b] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(" ").map(BigInt);
if (process.env.ONLINE_JUDGE && depth(300000)) console.log(String(a + b));
