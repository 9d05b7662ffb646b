package statement

import (
	"cmp"
	"strings"
)

// translations has the booklet's own words, by language and by the English.
var translations = map[string]map[string]string{
	"zh": {
		"Problems": "试题册", "Problem": "题目", "Name": "名称", "Time limit": "时间限制", "Memory limit": "内存限制",
		"Input": "输入", "Output": "输出", "standard input": "标准输入", "standard output": "标准输出",
		"Type": "类型", "interactive": "交互题", "built with the judge's code": "与评测方的代码一起编译",
		"Runs on a test, at most": "每个测试点最多运行次数", "Languages": "语言",
		"Hand in": "提交", "an output file for each input, and no program": "每个输入对应的输出文件，无需程序",
		"Note": "注意", "some tests have limits of their own": "部分测试点另有限制",
		"Samples": "样例", "Sample": "样例", "Arguments": "命令行参数", "Files": "文件",
		"Your program reads": "程序读入", "Your program writes": "程序输出", "(the rest is left out)": "（以下省略）",
		"Subtasks": "子任务", "Subtask": "子任务", "Points": "分值", "Bounds": "数据范围", "Needs": "依赖",
		"Limits": "限制", "Scoring": "计分", "by test": "按测试点", "Except in problems": "不适用于题目",
		"These languages' time and memory limits are multiplied:": "以下语言的时间和内存限制分别乘以：",
	},
}

// wordsIn returns a function that translates the booklet's words, or leaves them in English.
func wordsIn(language string) func(string) string {
	code, _, _ := strings.Cut(strings.ToLower(language), "-")
	return func(english string) string { return cmp.Or(translations[code][english], english) }
}
