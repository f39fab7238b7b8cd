module.exports = (output) => output === "105";
