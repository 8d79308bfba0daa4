foreach type : ['bf16', 'f16']
  kernel_units += {'small/' + type: ['90', ['90']]}
endforeach
