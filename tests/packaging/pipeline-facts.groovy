// SPDX-License-Identifier: GPL-2.0-or-later
// Runs a Jenkinsfile for one board with steps that only print what they are given, in the words of
// job-facts.py. This proves its Groovy and its arguments; it is no Jenkins.
import org.codehaus.groovy.control.CompilerConfiguration

abstract class PrintingSteps extends Script {
    def methodMissing(String step, arguments) {
        arguments.findAll { it instanceof Closure }*.call()
        def given = arguments ? arguments[0] : null
        switch (step) {
        case 'sh': println "shell;${given.replace('$BOARD', binding.BOARD)}"; break
        case 'copyArtifacts': println "copy;${given.filter};${given.target}"; break
        case 'archiveArtifacts': println "archive;${given.artifacts}"; break
        case 'junit': println "junit;${given.testResults}"; break
        case 'plot':
            def plot = "${given.group};${given.csvFileName};${given.title};${given.yaxis}"
            given.propertiesSeries.each { println "properties;${it.file};${it.label};${plot}" }
            given.csvSeries.each { println "csv;${it.file};${it.exclusionValues};${plot}" }
        }
    }
}

new GroovyShell(this.class.classLoader,
                new Binding(BOARD: args[1], env: [JOB_NAME: 'lttng-bench'], none: null),
                new CompilerConfiguration(scriptBaseClass: PrintingSteps.name))
    .evaluate(new File(args[0]).text)
