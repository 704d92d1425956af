/** Runs in the page. A filter's value starts with "=", which tells "no skill" from "any skill". */
export const script = `
const form = document.getElementById('filters')
const findings = [...document.querySelectorAll('#findings .finding')]

function filter() {
  const { severity, suite, skill, text, shown } = form.elements
  const words = text.value.trim().toLowerCase()
  const fits = (finding) =>
    [severity, suite, skill].every(({ name, value }) => !value || value === '=' + finding.dataset[name]) &&
    (!words || finding.textContent.toLowerCase().includes(words))
  for (const finding of findings) finding.hidden = !fits(finding)
  const visible = findings.filter(({ hidden }) => !hidden)
  shown.value = visible.length + ' of ' + findings.length + ' shown'
  return visible
}

function showOnly({ suite, skill }) {
  form.reset()
  form.elements.suite.value = '=' + suite
  form.elements.skill.value = skill === undefined ? '' : '=' + skill
  filter()[0]?.setAttribute('open', '')
}

async function copy(button) {
  const command = button.previousElementSibling
  getSelection().selectAllChildren(command)
  await navigator.clipboard?.writeText(command.textContent)
  if (navigator.clipboard) button.textContent = 'Copied'
}

document.addEventListener('click', ({ target }) => {
  if (form && target.matches('a[data-suite]')) showOnly(target.dataset)
  if (target.matches('[data-copy]')) copy(target)
})

if (form) {
  form.hidden = false
  form.addEventListener('input', filter)
  form.addEventListener('reset', () => setTimeout(filter))
  form.addEventListener('submit', (event) => event.preventDefault())
  filter()
}
`
